package io.aggkit.kafka;

import io.aggkit.live.Backoff;
import io.aggkit.live.Daemons;
import io.aggkit.live.FinishedGroup;
import io.aggkit.live.LiveEngine;
import io.aggkit.value.Decoder;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers finished groups from their topic, on a thread of its own: those of a partition in order, each until it succeeds. */
final class Deliverer {
    private static final Logger LOG = LoggerFactory.getLogger(Deliverer.class);
    private static final Duration POLL = Duration.ofMillis(100);

    private final Wiring wiring;
    private final LiveEngine.Receiver receiver;
    private final Thread thread;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Map<TopicPartition, Progress> progress = new HashMap<>();
    private final Backoff backoff = new Backoff();

    record Wiring(
            KafkaSettings settings, Topics topics, Frames frames, Sender sender, Counters counters, String idPrefix) {}

    private final class Progress {
        GroupAssembler assembler = new GroupAssembler(wiring.frames);
        /** The offset from which reading has to start again after a fault. */
        long resumeAt;

        long committed = -1;
    }

    Deliverer(Wiring wiring, LiveEngine.Receiver receiver) {
        this.wiring = wiring;
        this.receiver = receiver;
        this.thread = Daemons.named("aggkit-deliver-" + wiring.topics.name()).newThread(this::run);
    }

    void start() {
        thread.start();
    }

    boolean isCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    void stop(Duration patience) {
        stopping.countDown();
        try {
            if (!isCurrentThread()) {
                thread.join(patience.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean goesOn() {
        return stopping.getCount() > 0;
    }

    private void run() {
        Map<String, Object> settings = wiring.settings.consumer();
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, wiring.topics.deliveryGroup());
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.subscribe(List.of(wiring.topics.groups()), new ConsumerRebalanceListener() {
                @Override
                public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                    progress.keySet().removeAll(partitions);
                }

                @Override
                public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
            });
            while (goesOn()) {
                try {
                    deliverSome(consumer);
                    backoff.reset();
                } catch (Throwable e) {
                    long pause = backoff.next();
                    LOG.warn(
                            "A group of {} was not delivered, and is tried again in {} ms: {}",
                            wiring.topics.name(),
                            pause,
                            e.toString());
                    stopping.await(pause, TimeUnit.MILLISECONDS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void deliverSome(KafkaConsumer<byte[], byte[]> consumer) throws Exception {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
        for (TopicPartition partition : records.partitions()) {
            Progress at = progress.computeIfAbsent(partition, first -> new Progress());
            if (at.assembler.isBetweenGroups()) {
                at.resumeAt = records.records(partition).get(0).offset();
            }
        }
        boolean whole = false;
        try {
            whole = deliverAll(records);
        } finally {
            if (!whole) {
                for (TopicPartition partition : records.partitions()) {
                    Progress at = Objects.requireNonNull(progress.get(partition));
                    at.assembler = new GroupAssembler(wiring.frames);
                    consumer.seek(partition, at.resumeAt);
                }
            }
            commit(consumer);
        }
    }

    private boolean deliverAll(ConsumerRecords<byte[], byte[]> records) throws Exception {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (!goesOn()) {
                return false;
            }
            Progress at = Objects.requireNonNull(progress.get(new TopicPartition(record.topic(), record.partition())));
            Optional<FinishedGroup> group = assemble(at.assembler, record);
            if (group.isPresent()) {
                receiver.receive(wiring.idPrefix + "-" + record.partition() + "-" + record.offset(), group.get());
                backoff.reset();
            }
            if (at.assembler.isBetweenGroups()) {
                at.resumeAt = record.offset() + 1;
            }
        }
        return true;
    }

    private Optional<FinishedGroup> assemble(GroupAssembler assembler, ConsumerRecord<byte[], byte[]> record) {
        try {
            return assembler.add(record.value()).map(whole -> FinishedGroup.read(new Decoder(whole)));
        } catch (RuntimeException e) {
            var headers = wiring.counters.reject(record.topic(), record.partition(), record.offset(), e);
            wiring.sender.sendEach(List.of(
                    new ProducerRecord<>(wiring.topics.rejected(), null, record.key(), record.value(), headers)));
            return Optional.empty();
        }
    }

    /** The position, not the last record's offset: a flush waits until the markers of transactions are passed too. */
    private void commit(KafkaConsumer<byte[], byte[]> consumer) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (TopicPartition partition : consumer.assignment()) {
            Progress at = progress.computeIfAbsent(partition, first -> new Progress());
            long offset = at.assembler.isBetweenGroups() ? consumer.position(partition) : at.resumeAt;
            if (offset != at.committed) {
                offsets.put(partition, new OffsetAndMetadata(offset));
            }
        }
        if (!offsets.isEmpty()) {
            consumer.commitSync(offsets);
            offsets.forEach(
                    (partition, offset) -> Objects.requireNonNull(progress.get(partition)).committed = offset.offset());
        }
    }
}
