package io.aggkit.internal.live.kafka;

import io.aggkit.internal.exec.RetryingThread;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.LiveEngine;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** Delivers finished groups from their topic, on a thread of its own: those of a partition in order, each until it succeeds. */
final class TopicDelivery {

    private final Wiring wiring;
    private final LiveEngine.Receiver receiver;
    final RetryingThread thread;

    record Wiring(
            KafkaSettings settings,
            Topics topics,
            Frames frames,
            Sender sender,
            InstanceCounts counters,
            String idPrefix) {}

    TopicDelivery(Wiring wiring, LiveEngine.Receiver receiver) {
        this.wiring = wiring;
        this.receiver = receiver;
        this.thread = new RetryingThread(wiring.topics.name(), own -> {
            try (TopicReader reader =
                    new TopicReader(wiring.settings, wiring.topics.groups(), wiring.topics.deliveryGroup())) {
                own.repeat(() -> reader.readSome(this::deliver, own::goesOn));
            }
        });
    }

    private boolean deliver(ConsumerRecord<byte[], byte[]> record, List<ConsumerRecord<byte[], byte[]>> earlier)
            throws Exception {
        FinishedGroup group;
        try {
            if (GroupRecords.isPiece(record.value(), wiring.frames)) {
                return false;
            }
            group = GroupRecords.read(
                    Stream.concat(earlier.stream(), Stream.of(record))
                            .map(ConsumerRecord::value)
                            .toList(),
                    wiring.frames);
        } catch (RuntimeException e) {
            for (ConsumerRecord<byte[], byte[]> piece : earlier) {
                reject(piece, e);
            }
            reject(record, e);
            return true;
        }
        Header prefix = record.headers().lastHeader(GroupRecords.PREFIX_HEADER);
        String own = prefix == null
                ? wiring.idPrefix
                : wiring.topics.name() + "-" + new String(prefix.value(), StandardCharsets.UTF_8);
        receiver.receive(own + "-" + record.partition() + "-" + record.offset(), group);
        thread.noteProgress();
        return true;
    }

    private void reject(ConsumerRecord<byte[], byte[]> record, RuntimeException cause) {
        String problem =
                record.topic() + "-" + record.partition() + " at offset " + record.offset() + ": " + cause.getMessage();
        wiring.sender.sendEach(
                List.of(RejectedRecords.recordOf(wiring.topics, RejectedRecords.fitted(record.value()), problem)));
        wiring.counters.rejections.add(RejectedRecords.damaged("", problem, null));
    }
}
