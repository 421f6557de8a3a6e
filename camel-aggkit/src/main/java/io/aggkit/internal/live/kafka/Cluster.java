package io.aggkit.internal.live.kafka;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Unavailable;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Makes the topics of one name, and tells how far they have been read. */
final class Cluster implements AutoCloseable {
    /** Nothing is dropped by age or size: {@link #trim} removes what has been used. */
    private static final Map<String, String> KEEP_ALL = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
            TopicConfig.RETENTION_MS_CONFIG, "-1",
            TopicConfig.RETENTION_BYTES_CONFIG, "-1");

    private static final String MILLIS_OF_ANSWERS = "600000";
    private static final int LOOKUPS_OF_NEW_TOPIC = 50;
    private static final long MILLIS_BETWEEN_LOOKUPS = 100;

    private final KafkaSettings settings;
    private final Topics topics;
    private final Admin admin;

    Cluster(KafkaSettings settings, Topics topics) {
        this.settings = settings;
        this.topics = topics;
        this.admin = Admin.create(settings.admin());
    }

    /** Gives the topic of rows, which keeps its number of partitions if it exists. */
    TopicDescription createTopics() {
        TopicDescription rows = create(topics.rows(), settings.partitions());
        int partitions = rows.partitions().size();
        if (create(topics.groups(), partitions).partitions().size() < partitions) {
            throw new AggkitException(
                    topics.groups() + " needs as many partitions as " + topics.rows() + ", which has " + partitions);
        }
        create(topics.rejected(), 1);
        create(topics.definition(), 1);
        return rows;
    }

    /** It is made for the first {@code get}. */
    void createAnswers() {
        create(topics.answers(), 1);
    }

    private TopicDescription create(String topic, int partitions) {
        Optional<Short> replication =
                Optional.of((short) settings.replication()).filter(count -> count > 0);
        Map<String, String> configs = new HashMap<>(KEEP_ALL);
        if (topic.equals(topics.rejected())) {
            configs.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(KafkaSettings.MOST_BYTES_OF_REJECTED));
        }
        if (topic.equals(topics.answers())) {
            configs.put(TopicConfig.RETENTION_MS_CONFIG, MILLIS_OF_ANSWERS);
            configs.put(TopicConfig.SEGMENT_MS_CONFIG, MILLIS_OF_ANSWERS);
        }
        if (!get(admin.listTopics().names(), settings).contains(topic)) {
            try {
                get(
                        admin.createTopics(List.of(
                                        new NewTopic(topic, Optional.of(partitions), replication).configs(configs)))
                                .all(),
                        settings);
            } catch (AggkitException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
        for (int lookup = 1; ; lookup++) {
            try {
                return get(admin.describeTopics(List.of(topic)).allTopicNames(), settings)
                        .values()
                        .iterator()
                        .next();
            } catch (AggkitException e) {
                // The broker that answers may not know of a new topic yet.
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || lookup == LOOKUPS_OF_NEW_TOPIC) {
                    throw e;
                }
                pause(MILLIS_BETWEEN_LOOKUPS);
            }
        }
    }

    /** The offset that the next record of each partition gets. */
    Map<TopicPartition, Long> ends(String topic, int partitions) {
        Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
        IntStream.range(0, partitions)
                .forEach(partition -> latest.put(new TopicPartition(topic, partition), OffsetSpec.latest()));
        Map<TopicPartition, Long> ends = new HashMap<>();
        get(admin.listOffsets(latest).all(), settings).forEach((partition, end) -> ends.put(partition, end.offset()));
        return ends;
    }

    Map<TopicPartition, Long> committed(String group) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        get(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata(), settings)
                .forEach((partition, offset) -> {
                    if (offset != null) {
                        offsets.put(partition, offset.offset());
                    }
                });
        return offsets;
    }

    /**
     * @param layouts how many the topic of definitions had at the time
     * @param leftNothing whether no record has come since, so that no group is open
     */
    record Flush(int layouts, boolean leftNothing) {}

    void noteFlush(Map<TopicPartition, Long> pastSignal, int layouts) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        pastSignal.forEach(
                (partition, offset) -> offsets.put(partition, new OffsetAndMetadata(offset, String.valueOf(layouts))));
        get(admin.alterConsumerGroupOffsets(topics.flushedGroup(), offsets).all(), settings);
    }

    Flush lastFlush(int partitions) {
        Collection<OffsetAndMetadata> noted = get(
                        admin.listConsumerGroupOffsets(topics.flushedGroup()).partitionsToOffsetAndMetadata(), settings)
                .values();
        return new Flush(
                noted.stream()
                        .filter(Objects::nonNull)
                        .mapToInt(offset -> Integer.parseInt(offset.metadata()))
                        .min()
                        .orElse(0),
                lag(topics.flushedGroup(), ends(topics.rows(), partitions)) == 0);
    }

    boolean hasInstances() {
        try {
            return get(
                            admin.describeConsumerGroups(List.of(topics.application()))
                                    .all(),
                            settings)
                    .values()
                    .stream()
                    .anyMatch(group -> !group.members().isEmpty());
        } catch (AggkitException e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return false;
            }
            throw e;
        }
    }

    /** How many offsets a consumer group has yet to commit to reach these. */
    long lag(String group, Map<TopicPartition, Long> targets) {
        Map<TopicPartition, Long> committed = committed(group);
        return targets.entrySet().stream()
                .mapToLong(target -> Math.max(0, target.getValue() - committed.getOrDefault(target.getKey(), 0L)))
                .sum();
    }

    /** Deletes the rows that are in the state, and the groups and rejected rows that are delivered. */
    void trim() {
        Map<TopicPartition, RecordsToDelete> used = new HashMap<>();
        Map.of(
                        topics.application(),
                        topics.rows(),
                        topics.deliveryGroup(),
                        topics.groups(),
                        topics.rejectedGroup(),
                        topics.rejected())
                .forEach((group, topic) -> committed(group).forEach((partition, offset) -> {
                    if (partition.topic().equals(topic)) {
                        used.put(partition, RecordsToDelete.beforeOffset(offset));
                    }
                }));
        get(admin.deleteRecords(used).all(), settings);
    }

    static <T> T get(Future<T> answer, KafkaSettings settings) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw fault(Objects.requireNonNullElse(e.getCause(), e), settings);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    static AggkitException fault(Throwable thrown, KafkaSettings settings) {
        // A plain KafkaException only says which step failed.
        Throwable cause = thrown.getClass() == KafkaException.class
                ? Objects.requireNonNullElse(thrown.getCause(), thrown)
                : thrown;
        if (causes(cause).anyMatch(each -> String.valueOf(each.getMessage()).contains("JAAS config"))) {
            // Kafka's message quotes a part of the value, which may be a part of the password.
            return new AggkitException("sasl.jaas.config is malformed. In a value, write a quote as \\\"");
        }
        return cause instanceof RetriableException
                ? new Unavailable(settings + " cannot be reached: " + cause.getMessage(), cause)
                : new AggkitException(settings + " refuses: " + cause.getMessage(), cause);
    }

    static Stream<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause);
    }

    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static AggkitException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new AggkitException("The wait for Kafka was interrupted", e);
    }

    @Override
    public void close() {
        admin.close(Duration.ofSeconds(1));
    }
}
