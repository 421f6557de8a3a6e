package io.aggkit.kafka;

import io.aggkit.live.Backoff;
import io.aggkit.live.FinishedGroup;
import io.aggkit.live.LiveEngine;
import io.aggkit.store.Daemons;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers finished groups from their topic, on a thread of its own: those of a partition in order, each until it succeeds. */
final class Deliverer {
    private static final Logger LOG = LoggerFactory.getLogger(Deliverer.class);

    private final Wiring wiring;
    private final LiveEngine.Receiver receiver;
    private final Thread thread;
    private final CountDownLatch stopping = new CountDownLatch(1);

    private final Backoff backoff = new Backoff();

    record Wiring(
            KafkaSettings settings, Topics topics, Frames frames, Sender sender, Counters counters, String idPrefix) {}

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
        try (TopicReader reader =
                new TopicReader(wiring.settings, wiring.topics.groups(), wiring.topics.deliveryGroup())) {
            while (goesOn()) {
                try {
                    reader.readSome(this::deliver, this::goesOn);
                    backoff.reset();
                } catch (Throwable e) {
                    long pause = backoff.next();
                    LOG.warn(
                            "A group of {} was not delivered, and is tried again in {} ms: {}",
                            wiring.topics.name(),
                            pause,
                            e.toString());
                    rest(pause);
                }
            }
        }
    }

    /** An interrupt that was meant for a step ends the pause, and no more. */
    private void rest(long millis) {
        try {
            stopping.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            LOG.debug("The deliveries of {} go on after an interrupt", wiring.topics.name());
        }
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
        backoff.reset();
        return true;
    }

    private void reject(ConsumerRecord<byte[], byte[]> record, RuntimeException cause) {
        String problem =
                record.topic() + "-" + record.partition() + " at offset " + record.offset() + ": " + cause.getMessage();
        wiring.sender.sendEach(List.of(new ProducerRecord<byte[], byte[]>(
                wiring.topics.rejected(),
                0,
                (byte[]) null,
                RejectedRecords.fitted(record.value()),
                RejectedRecords.headersOf(problem))));
        wiring.counters.rejections.add(RejectedRecords.damaged("", problem, null));
    }
}
