package io.aggkit.benchmarks;

import io.aggkit.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.support.service.ServiceSupport;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;

/** The sum as one would write it with Kafka Streams, exactly once. Its clients are tuned as aggkit's are. */
final class StreamsAggregator extends ServiceSupport implements Aggregator {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Sending sending;
    private final String salesTopic;
    private final KafkaProducer<String, Long> producer;
    private final KafkaConsumer<String, Long> consumer;
    private final KafkaStreams streams;
    private final Map<String, Long> runningTotals = new HashMap<>();
    private final Map<String, Long> growth = new HashMap<>();

    enum Sending {
        ONE_SALE,
        /** A fault can leave part of a list counted. */
        LIST,
        LIST_IN_TRANSACTION
    }

    StreamsAggregator(KafkaBroker broker, Path folder, Sending sending)
            throws ExecutionException, InterruptedException {
        this.sending = sending;
        salesTopic = broker.newTopic(KafkaBenchmark.PARTITIONS);
        String totalsTopic = broker.newTopic(KafkaBenchmark.PARTITIONS);
        producer = producer(broker);
        consumer = consumer(broker, totalsTopic);
        streams = exactlyOnce(sum(salesTopic, totalsTopic), totalsTopic, broker, folder);
    }

    static KafkaStreams exactlyOnce(Topology topology, String resultTopic, KafkaBroker broker, Path folder) {
        Properties settings = new Properties();
        settings.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers());
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, "into-" + resultTopic);
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        settings.put(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
        return new KafkaStreams(topology, settings);
    }

    private static Topology sum(String sales, String totals) {
        var builder = new StreamsBuilder();
        builder.stream(sales, Consumed.with(Serdes.String(), Serdes.Long()))
                .groupByKey()
                .aggregate(
                        () -> 0L,
                        (shop, amount, total) -> total + amount,
                        Materialized.with(Serdes.String(), Serdes.Long()))
                .toStream()
                .to(totals, Produced.with(Serdes.String(), Serdes.Long()));
        return builder.build();
    }

    private KafkaProducer<String, Long> producer(KafkaBroker broker) {
        Map<String, Object> settings = new HashMap<>();
        settings.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers());
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        settings.put(ProducerConfig.LINGER_MS_CONFIG, sending == Sending.ONE_SALE ? 0 : 5);
        if (sending == Sending.LIST_IN_TRANSACTION) {
            settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, "sender-of-" + salesTopic);
        }
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10);
        return new KafkaProducer<>(settings, new StringSerializer(), new LongSerializer());
    }

    static KafkaConsumer<String, Long> consumer(KafkaBroker broker, String topic) {
        Map<String, Object> settings = new HashMap<>();
        settings.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers());
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
        var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new LongDeserializer());
        consumer.assign(IntStream.range(0, KafkaBenchmark.PARTITIONS)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList());
        return consumer;
    }

    @Override
    public void install(RouteBuilder routes, ProcessorDefinition<?> input) throws Exception {
        routes.getContext().addService(this, true, true);
        input.process(exchange -> {
            Object body = ShopTotals.body(exchange);
            switch (sending) {
                case ONE_SALE -> send(body).get();
                case LIST -> sendAll((List<?>) body);
                case LIST_IN_TRANSACTION -> {
                    producer.beginTransaction();
                    sendAll((List<?>) body);
                    producer.commitTransaction();
                }
            }
        });
    }

    private Future<RecordMetadata> send(Object sale) {
        return producer.send(new ProducerRecord<>(salesTopic, (String) ShopTotals.shop(sale), ShopTotals.amount(sale)));
    }

    private void sendAll(List<?> sales) throws ExecutionException, InterruptedException {
        List<Future<RecordMetadata>> receipts = new ArrayList<>(sales.size());
        sales.forEach(sale -> receipts.add(send(sale)));
        // Ends the lingering.
        producer.flush();
        for (Future<RecordMetadata> receipt : receipts) {
            receipt.get();
        }
    }

    /** Its groups never close, so this gives what the totals read so far have grown by. */
    @Override
    public Map<String, Long> drain(CamelContext camel) {
        Map<String, Long> grown = Map.copyOf(growth);
        growth.clear();
        return grown;
    }

    @Override
    public void requireTotals(CamelContext camel, Map<String, Long> expected) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!growth.equals(expected) && Instant.now().isBefore(deadline)) {
            consumer.poll(POLL).forEach(total -> {
                growth.merge(total.key(), total.value() - runningTotals.getOrDefault(total.key(), 0L), Long::sum);
                runningTotals.put(total.key(), total.value());
            });
        }
        Aggregator.super.requireTotals(camel, expected);
    }

    @Override
    protected void doStart() {
        if (sending == Sending.LIST_IN_TRANSACTION) {
            producer.initTransactions();
        }
        streams.start();
    }

    @Override
    protected void doStop() {
        producer.close();
        streams.close();
        consumer.close();
    }
}
