package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.live.Inputs;
import io.aggkit.internal.value.Unavailable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.camel.component.kafka.SeekPolicy;
import org.apache.camel.spi.StateRepository;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Looks at the partitions that a consumer of camel-kafka reads, with a client of its own that joins no group. */
final class KafkaPartitions implements RouteInputs.PartitionWatch {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration PEEK = Duration.ofMillis(50);
    private static final int MOST_PEEKS = 4;

    private final KafkaEndpoint from;
    private final KafkaConfiguration options;
    private final long feed;
    private final long patienceNanos;
    private final Map<TopicPartition, Trail> trails = new HashMap<>();
    private @Nullable KafkaConsumer<byte[], byte[]> client;

    /** What earlier looks have shown of a partition. */
    private static final class Trail {
        /** Where the consumer begins without a commit, and the commit that a seek has made void. */
        long origin;

        long voidCommit = -1;
        long arrived = -1;

        /** From the first of these offsets to the second there are only the marks of transactions. */
        long emptyFrom = -1;

        long emptyTo = -1;

        /** Where the consumer stood when a record was last seen to wait there. */
        long waitingAt = -1;

        long position = -1;

        /** An end that it has yet to reach, and when that was the end. */
        long goal = -1;

        long goalAt;

        /** It has read all that there was at this time, and none of it has reached the name. */
        @Nullable
        Long passedAt;
    }

    private KafkaPartitions(KafkaEndpoint from, long feed, long patienceMillis) {
        this.from = from;
        this.options = from.getConfiguration();
        this.feed = feed;
        this.patienceNanos = TimeUnit.MILLISECONDS.toNanos(patienceMillis);
    }

    /** Null if only a factory of the application knows how to reach the brokers. */
    static RouteInputs.@Nullable PartitionWatch of(Endpoint from, long feed, long patienceMillis) {
        return KafkaRecords.clientSettings((KafkaEndpoint) from) == null
                ? null
                : new KafkaPartitions((KafkaEndpoint) from, feed, patienceMillis);
    }

    private KafkaConsumer<byte[], byte[]> client() {
        if (client == null) {
            Properties settings = Objects.requireNonNull(KafkaRecords.clientSettings(from));
            settings.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
            settings.remove(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG);
            if (options.getGroupId() != null) {
                settings.put(ConsumerConfig.GROUP_ID_CONFIG, options.getGroupId());
            }
            settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
            settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
            settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
            settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0);
            settings.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1 << 16);
            client = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        }
        return client;
    }

    private Set<TopicPartition> partitions() {
        Stream<List<PartitionInfo>> topics = options.isTopicIsPattern()
                ? client().listTopics(PATIENCE).entrySet().stream()
                        .filter(topic -> topic.getKey().matches(options.getTopic()))
                        .map(Map.Entry::getValue)
                : Stream.of(options.getTopic().split(","))
                        .map(topic -> client().partitionsFor(topic.strip(), PATIENCE));
        return topics.flatMap(List::stream)
                .map(info -> new TopicPartition(info.topic(), info.partition()))
                .collect(Collectors.toSet());
    }

    @Override
    public void survey(Map<Long, Long> arrived, BooleanSupplier isRouteIdle, Inputs.Survey into) {
        try {
            Set<TopicPartition> partitions = partitions();
            if (!client().assignment().equals(partitions)) {
                client().assign(partitions);
            }
            long lookedAt = System.nanoTime();
            Map<TopicPartition, Long> ends = client().endOffsets(partitions, PATIENCE);
            Map<TopicPartition, Long> starts = client().beginningOffsets(partitions, PATIENCE);
            Map<TopicPartition, Long> commits = commits(partitions);
            ends.forEach((partition, end) -> {
                long input = RouteInputs.partitionOf(
                        feed, KafkaRecords.plainSource(partition.topic(), partition.partition()));
                long commit = commits.getOrDefault(partition, -1L);
                Trail trail = trails.computeIfAbsent(partition, first -> firstTrail(commit, end));
                long came = arrived.getOrDefault(input, -1L);
                long consumed = KafkaRecords.lastConsumed(options, partition);
                long position = LongStream.of(
                                starts.getOrDefault(partition, 0L),
                                trail.origin,
                                came,
                                commit == trail.voidCommit ? -1 : commit,
                                isRouteIdle.getAsBoolean() ? consumed + 1 : consumed)
                        .max()
                        .orElseThrow();
                into.inputs().add(input);
                into.ends().put(input, end);
                boolean keepsUp = keepsUp(trail, came, position, end, lookedAt);
                if (hasRecord(trail, partition, position, end)) {
                    (keepsUp ? into.passing() : into.behind()).add(input);
                }
            });
        } catch (KafkaException e) {
            throw new Unavailable(
                    "Kafka does not tell how far " + options.getTopic() + " has been read: " + e.getMessage(), e);
        }
    }

    private Map<TopicPartition, Long> commits(Set<TopicPartition> partitions) {
        Map<TopicPartition, Long> commits = new HashMap<>();
        StateRepository<String, String> kept = options.getOffsetRepository();
        if (kept != null) {
            for (TopicPartition partition : partitions) {
                String last = kept.getState(partition.topic() + "/" + partition.partition());
                commits.put(partition, last == null || last.isEmpty() ? -1 : Long.parseLong(last) + 1);
            }
        } else if (options.getGroupId() != null && !partitions.isEmpty()) {
            client().committed(partitions, PATIENCE)
                    .forEach((partition, offset) -> commits.put(partition, offset == null ? -1 : offset.offset()));
        }
        return commits;
    }

    private Trail firstTrail(long commit, long end) {
        Trail trail = new Trail();
        SeekPolicy seek = options.getSeekTo();
        boolean skipsOld =
                seek == null ? commit < 0 && !"earliest".equals(options.getAutoOffsetReset()) : seek == SeekPolicy.END;
        trail.origin = skipsOld ? end : 0;
        trail.voidCommit = seek == null ? -1 : commit;
        return trail;
    }

    /** A partition whose records the route leaves out, or another process takes, may always have a few that are unread. */
    private boolean keepsUp(Trail trail, long came, long position, long end, long now) {
        if (came != trail.arrived) {
            trail.arrived = came;
            trail.goal = -1;
            trail.passedAt = null;
        } else if (trail.goal >= 0 && position >= trail.goal) {
            trail.passedAt = position >= end ? now : trail.goalAt;
            trail.goal = -1;
        }
        if (trail.goal < 0 && position < end) {
            trail.goal = end;
            trail.goalAt = now;
        }
        return trail.passedAt != null && now - trail.passedAt < patienceNanos;
    }

    /** The last offsets of a partition may be marks and aborted records, which no consumer commits. */
    private boolean hasRecord(Trail trail, TopicPartition partition, long position, long end) {
        boolean stands = position == trail.position;
        trail.position = position;
        if (position >= end || (position >= trail.emptyFrom && end <= trail.emptyTo)) {
            return false;
        }
        if (!stands || position == trail.waitingAt) {
            return true;
        }
        client().pause(client().assignment());
        client().resume(List.of(partition));
        client().seek(partition, position);
        for (int peek = 0; peek < MOST_PEEKS; peek++) {
            if (!client().poll(PEEK).isEmpty()) {
                trail.waitingAt = position;
                return true;
            }
            if (client().position(partition, PATIENCE) >= end) {
                trail.emptyFrom = position;
                trail.emptyTo = end;
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
        }
        client = null;
    }
}
