package io.aggkit.internal.live.kafka;

import io.aggkit.AggkitException;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.StateLayout;
import io.aggkit.internal.value.Unavailable;
import io.aggkit.internal.value.Values;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * The topic of a name's definitions. Its first record is the text of the first. The others hold the layout of each
 * definition since, the columns that rows have had, and the partitions that are in the middle of a long flush.
 */
final class DefinitionTopic implements Definitions {
    static final String FLUSHING = "flushing";
    static final String FLUSHED = "flushed";

    private static final Duration POLL = Duration.ofMillis(200);
    private static final int MOST_POLLS = 75;
    private static final String FORMAT_HEADER = "AggkitFormat";
    private static final String COLUMN = "column";
    private static final String LAYOUT = "layout";

    private final LivePlan plan;
    private final Topics topics;
    private final KafkaSettings settings;
    private final Sender sender;
    private final Cluster cluster;
    private volatile List<ConsumerRecord<String, String>> records = List.of();
    private volatile long readUpTo;

    /** Reads the topic, and writes its first record if it has none. */
    DefinitionTopic(LivePlan plan, Topics topics, KafkaSettings settings, Sender sender, Cluster cluster) {
        this.plan = plan;
        this.topics = topics;
        this.settings = settings;
        this.sender = sender;
        this.cluster = cluster;
        if (end() == 0) {
            Headers format = new RecordHeaders().add(FORMAT_HEADER, utf8("2"));
            sender.sendEach(List.of(new ProducerRecord<>(
                    topics.definition(),
                    0,
                    utf8(UUID.randomUUID().toString()),
                    utf8(plan.layout().definition()),
                    format)));
        }
        refresh();
    }

    private long end() {
        return cluster.ends(topics.definition(), 1).values().iterator().next();
    }

    synchronized void refresh() {
        long end = end();
        if (end == readUpTo && !records.isEmpty()) {
            return;
        }
        TopicPartition only = new TopicPartition(topics.definition(), 0);
        try (KafkaConsumer<String, String> consumer =
                new KafkaConsumer<>(settings.consumer(), new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(only));
            List<ConsumerRecord<String, String>> read = new ArrayList<>();
            for (int poll = 0; poll < MOST_POLLS; poll++) {
                read.addAll(consumer.poll(POLL).records(only));
                if (!read.isEmpty() && consumer.position(only) >= end) {
                    records = read;
                    readUpTo = end;
                    return;
                }
            }
        }
        throw new Unavailable(settings + " does not give the records of " + topics.definition(), null);
    }

    private Stream<String> valuesOf(String key) {
        return records.stream().filter(record -> key.equals(record.key())).map(ConsumerRecord::value);
    }

    /** Keeps the message ids of format 1 apart from those of earlier topics of the same name. */
    String id() {
        return records.get(0).key();
    }

    @Override
    public String first() {
        return records.get(0).value();
    }

    @Override
    public boolean beganInFormatOne() {
        return records.get(0).headers().lastHeader(FORMAT_HEADER) == null;
    }

    private List<StateLayout> layouts() {
        return valuesOf(LAYOUT)
                .map(text -> StateLayout.read(Base64.getDecoder().decode(text)))
                .toList();
    }

    int layoutCount() {
        return (int) valuesOf(LAYOUT).count();
    }

    @Override
    public StateLayout layout(long hash) {
        Supplier<Optional<StateLayout>> known = () -> layouts().stream()
                .filter(layout -> Definitions.hashOf(layout) == hash)
                .findAny();
        return known.get()
                .or(() -> {
                    refresh();
                    return known.get();
                })
                .orElseThrow(() -> new AggkitException("Its definition is not in " + topics.definition()));
    }

    @Override
    public List<String> keyOrder() {
        List<StateLayout> all = layouts();
        int first = all.lastIndexOf(plan.layout());
        while (first > 0 && all.get(first - 1).mismatchWith(plan.layout()).isEmpty()) {
            first--;
        }
        return all.get(first).keys();
    }

    /**
     * Makes this instance's layout the latest.
     *
     * @throws AggkitException if it cannot go on with groups that may be open
     */
    void join(int partitions) {
        List<StateLayout> all = new ArrayList<>(layouts());
        List<StateLayout> missing = new ArrayList<>();
        if (all.isEmpty()) {
            missing.add(firstLayout());
            all.addAll(missing);
        }
        StateLayout own = plan.layout();
        StateLayout latest = all.get(all.size() - 1);
        if (!own.equals(latest)) {
            Cluster.Flush flush = cluster.lastFlush(partitions);
            List<StateLayout> sinceFlush =
                    all.subList(Math.max(0, Math.min(flush.layouts(), all.size()) - 1), all.size());
            Optional<String> objection = own.objectionTo(
                    latest,
                    aggregate -> (latest.keepsPartitions() ? all : sinceFlush)
                            .stream().anyMatch(layout -> !layout.aggregates().contains(aggregate)));
            if (objection.isPresent()
                    && latest.keepsPartitions()
                    && cluster.ends(topics.rows(), partitions).values().stream().anyMatch(end -> end > 0)) {
                throw new AggkitException(latest.refusalOfPartitions(topics.name(), objection.get()));
            }
            if (objection.isPresent()
                    && !(flush.leftNothing() && (own.mismatchWith(latest).isEmpty() || !cluster.hasInstances()))) {
                throw refusal(latest.definition(), objection.get());
            }
            missing.add(own);
        }
        if (!missing.isEmpty()) {
            send(
                    LAYOUT,
                    missing.stream()
                            .map(layout -> Base64.getEncoder().encodeToString(layout.toBytes()))
                            .toList());
            refresh();
        }
    }

    private StateLayout firstLayout() {
        try {
            return plan.ofStored(first()).layout();
        } catch (AggkitException e) {
            throw refusal(first(), "a fold of it is missing");
        }
    }

    private AggkitException refusal(String definition, String why) {
        return new AggkitException(
                "The topics of " + Values.quote(topics.name()) + " may hold open groups of another definition: "
                        + definition + ". Here " + why
                        + ". Flush it under that definition after its last row, and stop all its instances; or give this one another name");
    }

    List<String> columnsSeen() {
        return valuesOf(COLUMN).toList();
    }

    void addColumns(Collection<String> columns) {
        send(COLUMN, columns);
    }

    /** Whether a partition has groups left to close for a flush. */
    boolean showsFlush() {
        refresh();
        Map<String, Boolean> byPartition = new HashMap<>();
        records.stream()
                .filter(record -> FLUSHING.equals(record.key()) || FLUSHED.equals(record.key()))
                .forEach(record -> byPartition.put(record.value(), FLUSHING.equals(record.key())));
        return byPartition.containsValue(true);
    }

    private void send(String key, Collection<String> values) {
        sender.sendEach(values.stream()
                .map(value -> new ProducerRecord<>(topics.definition(), 0, utf8(key), utf8(value)))
                .toList());
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
