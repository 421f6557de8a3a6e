package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.aggkit.camel.AggkitComponent;
import io.aggkit.testing.KafkaBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;

/**
 * A sum for each sensor and minute of a topic of JSON, against Kafka Streams' own windows with {@code suppress}. The time runs
 * from the start of a contestant until all its windows have been read.
 */
final class TopicWindowsBenchmark implements Benchmark {
    private static final int MOST_ROWS = 2_000_000;
    private static final int SENSORS = 1000;
    private static final int ROWS_PER_SECOND = 1000;
    private static final Instant FIRST = Instant.parse("2024-05-01T00:00:00Z");
    private static final Duration WINDOW = Duration.ofMinutes(1);
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String PEER = "Kafka Streams with suppress";
    private static final ObjectReader READINGS = new ObjectMapper().readerFor(Reading.class);

    /** A record of the topic. */
    public record Reading(String sensor, String time, long value) {}

    /** @param sums by sensor and start */
    private record Topic(KafkaBroker broker, String name, int rows, Map<String, Long> sums) {}

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Path folder = Files.createTempDirectory(Files.createDirectories(settings.data()), name);
        try {
            Topic topic = fill(KafkaBroker.shared(), Math.min(settings.rows(), MOST_ROWS), settings.seed());
            List<Timing> best = Race.best(
                    settings.repeats(),
                    () -> aggkit(topic, "local", folder),
                    () -> aggkit(topic, "kafka", folder),
                    () -> streams(topic, folder));
            report.compare("local engine", best.get(0), PEER, best.get(2));
            report.compare("engine=kafka", best.get(1), PEER, best.get(2));
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    /** The key is the sensor, so that Streams need not repartition. A last record in each partition closes all windows. */
    @SuppressWarnings("FutureReturnValueIgnored") // A lost record shows in the answers.
    private static Topic fill(KafkaBroker broker, int rows, long seed) throws Exception {
        Topic topic = new Topic(broker, broker.newTopic(KafkaBenchmark.PARTITIONS), rows, new HashMap<>());
        SplittableRandom random = new SplittableRandom(seed);
        String json = "{\"sensor\": \"%s\", \"time\": \"%s\", \"value\": %d}";
        Map<String, Object> settings = Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {

            for (int row = 0; row < rows; row++) {
                String sensor = "s" + random.nextInt(SENSORS);
                Instant time = FIRST.plusMillis(row * 1000L / ROWS_PER_SECOND + random.nextLong(GRACE.toMillis()));
                long value = random.nextInt(1000);
                topic.sums.merge(sensor + time.truncatedTo(ChronoUnit.MINUTES), value, Long::sum);
                producer.send(new ProducerRecord<>(topic.name, sensor, json.formatted(sensor, time, value)));
            }
            for (int partition = 0; partition < KafkaBenchmark.PARTITIONS; partition++) {
                producer.send(new ProducerRecord<>(
                                topic.name, partition, "end", json.formatted("end", FIRST.plus(Duration.ofDays(1)), 0)))
                        .get();
            }
        }
        return topic;
    }

    private static Timing aggkit(Topic topic, String engine, Path folder) throws Exception {
        String name = "w" + UUID.randomUUID();
        Map<String, Long> sums = new ConcurrentHashMap<>();
        CountDownLatch left = new CountDownLatch(topic.sums.size());
        try (CamelContext camel = new DefaultCamelContext()) {
            AggkitComponent component = requireNonNull(camel.getComponent("aggkit", AggkitComponent.class));
            component.setDataDirectory(folder.resolve(name).toString());
            component.setBrokers(topic.broker.bootstrapServers());
            component.setPartitions(KafkaBenchmark.PARTITIONS);
            RouteBuilder.addRoutes(camel, routes -> {
                routes.from("kafka:" + topic.name + "?brokers=" + topic.broker.bootstrapServers() + "&groupId=" + name
                                + "&autoOffsetReset=earliest&batching=true&maxPollRecords=5000&pollTimeoutMs=100")
                        .to("aggkit:group:" + name + "?engine=" + engine
                                + "&batch=true&format=json&by=sensor&select=sum(value) as total"
                                + "&eventTime=time&window=" + WINDOW + "&grace=" + GRACE);
                routes.from("aggkit:group:" + name).process(window -> {
                    Map<?, ?> row = (Map<?, ?>) ShopTotals.body(window);
                    sums.put(
                            row.get("sensor")
                                    + ((OffsetDateTime) requireNonNull(row.get("window_start")))
                                            .toInstant()
                                            .toString(),
                            (Long) requireNonNull(row.get("total")));
                    left.countDown();
                });
            });
            return checked(topic, sums, () -> {
                camel.start();
                left.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            });
        }
    }

    private static Timing checked(Topic topic, Map<String, Long> sums, Timing.Step work) throws Exception {
        Timing timing = Timing.of(topic.rows, work);
        if (!sums.equals(topic.sums)) {
            throw new IllegalStateException(
                    "The answers differ: " + sums.size() + " windows of " + topic.sums.size() + " have come");
        }
        return timing;
    }

    private static Timing streams(Topic topic, Path folder) throws Exception {
        String results = topic.broker.newTopic(KafkaBenchmark.PARTITIONS);
        Map<String, Long> sums = new HashMap<>();
        try (KafkaStreams streams =
                        StreamsAggregator.exactlyOnce(windows(topic.name, results), results, topic.broker, folder);
                KafkaConsumer<String, Long> consumer = StreamsAggregator.consumer(topic.broker, results)) {
            return checked(topic, sums, () -> {
                streams.start();
                for (Instant end = Instant.now().plus(PATIENCE);
                        sums.size() < topic.sums.size() && Instant.now().isBefore(end); ) {
                    consumer.poll(Duration.ofMillis(100)).forEach(window -> sums.put(window.key(), window.value()));
                }
            });
        }
    }

    private static Topology windows(String readings, String results) {
        Serde<Reading> json = Serdes.serdeFrom((name, reading) -> new byte[0], (name, bytes) -> read(bytes));
        var builder = new StreamsBuilder();
        builder.stream(
                        readings,
                        Consumed.with(Serdes.String(), json)
                                .withTimestampExtractor(
                                        (record, before) -> OffsetDateTime.parse(((Reading) record.value()).time)
                                                .toInstant()
                                                .toEpochMilli()))
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(WINDOW, GRACE))
                .aggregate(
                        () -> 0L,
                        (sensor, reading, total) -> total + reading.value,
                        Materialized.with(Serdes.String(), Serdes.Long()))
                .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))
                .toStream((window, total) -> window.key() + window.window().startTime())
                .to(results, Produced.with(Serdes.String(), Serdes.Long()));
        return builder.build();
    }

    private static Reading read(byte[] json) {
        try {
            return READINGS.readValue(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
