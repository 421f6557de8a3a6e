package io.aggkit.internal.live.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Takes a handler through a topic, at least once and each partition in order. However slow the handler is, the reader
 * commits and polls often enough to stay in its group. For one thread at a time.
 */
final class TopicReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final long LONGEST_TURN_MILLIS = 1000;
    private static final int TURNS_PER_POLL_INTERVAL = 4;

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final long turnNanos;
    private final Map<TopicPartition, Progress> progress = new HashMap<>();
    /** Outlives an assignment, since one slow record can cost the reader its place in the group, and its commit. */
    private final Map<TopicPartition, Long> handledUpTo = new HashMap<>();

    interface Handler {
        /**
         * If it throws, the records come again.
         *
         * @param earlier the records before this one for which it gave false
         * @return false if the record is the start of something that a later one ends
         */
        boolean handle(ConsumerRecord<byte[], byte[]> record, List<ConsumerRecord<byte[], byte[]>> earlier)
                throws Exception;
    }

    private static final class Progress {
        final List<ConsumerRecord<byte[], byte[]>> begun = new ArrayList<>();
        long committed = -1;
    }

    TopicReader(KafkaSettings settings, String topic, String group) {
        Map<String, Object> own = settings.consumer();
        own.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        Object interval = own.getOrDefault(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, Integer.MAX_VALUE);
        turnNanos = TimeUnit.MILLISECONDS.toNanos(
                Math.min(LONGEST_TURN_MILLIS, Long.parseLong(interval.toString().strip()) / TURNS_PER_POLL_INTERVAL));
        consumer = new KafkaConsumer<>(own, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.subscribe(List.of(topic), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                progress.keySet().removeAll(partitions);
            }

            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
        });
    }

    void readSome(Handler handler, BooleanSupplier goesOn) throws Exception {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
        Map<TopicPartition, Long> unread = new HashMap<>();
        records.partitions()
                .forEach(partition ->
                        unread.put(partition, records.records(partition).get(0).offset()));
        try {
            long end = System.nanoTime() + turnNanos;
            boolean skipped = false;
            for (TopicPartition partition : records.partitions()) {
                for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                    boolean isHandled = record.offset() < handledUpTo.getOrDefault(partition, 0L);
                    // What was skipped is committed first, since the next record may be as slow.
                    if (!isHandled && (skipped || !goesOn.getAsBoolean() || System.nanoTime() - end > 0)) {
                        return;
                    }
                    skipped |= isHandled;
                    if (!isHandled) {
                        handle(handler, partition, record);
                    }
                    unread.put(partition, record.offset() + 1);
                }
                unread.remove(partition);
            }
        } finally {
            unread.forEach(consumer::seek);
            commit();
        }
    }

    private void handle(Handler handler, TopicPartition partition, ConsumerRecord<byte[], byte[]> record)
            throws Exception {
        List<ConsumerRecord<byte[], byte[]>> begun = progressOf(partition).begun;
        try {
            if (handler.handle(record, begun)) {
                begun.clear();
                handledUpTo.put(partition, record.offset() + 1);
            } else {
                begun.add(record);
            }
        } finally {
            // A step may leave the flag set, and Kafka's client would fail on it.
            Thread.interrupted();
        }
    }

    private Progress progressOf(TopicPartition partition) {
        return progress.computeIfAbsent(partition, first -> new Progress());
    }

    /** The position, not the last record's offset: a flush waits until the markers of transactions are passed too. */
    private void commit() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (TopicPartition partition : consumer.assignment()) {
            Progress at = progressOf(partition);
            long offset = at.begun.isEmpty()
                    ? consumer.position(partition)
                    : at.begun.get(0).offset();
            if (offset != at.committed) {
                offsets.put(partition, new OffsetAndMetadata(offset));
            }
        }
        if (!offsets.isEmpty()) {
            consumer.commitSync(offsets);
            offsets.forEach((partition, offset) -> progressOf(partition).committed = offset.offset());
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
