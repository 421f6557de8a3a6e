package io.aggkit.internal.live.kafka;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.value.Unavailable;
import io.aggkit.internal.value.Values;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Carries the answers of {@code get} from the instance that has a partition to the one that asked. Any thread may use it. */
final class AnswerTopic implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final long NANOS_BEFORE_SKIPPING = TimeUnit.SECONDS.toNanos(1);

    private final TopicDelivery.Wiring wiring;
    private final Cluster cluster;
    private final Duration patience;
    private final TopicPartition only;
    private final Map<String, Awaited> awaited = new ConcurrentHashMap<>();

    /** One of those that wait reads for all. */
    private final ReentrantLock reading = new ReentrantLock(true);

    private @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private long readAt;

    private static final class Awaited {
        final ByteArrayOutputStream pieces = new ByteArrayOutputStream();
        long nextPiece;
        final CompletableFuture<byte[]> whole = new CompletableFuture<>();
    }

    AnswerTopic(TopicDelivery.Wiring wiring, Cluster cluster, Duration patience) {
        this.wiring = wiring;
        this.cluster = cluster;
        this.patience = patience;
        this.only = new TopicPartition(wiring.topics().answers(), 0);
    }

    void reply(String id, byte[] answer) {
        List<byte[]> pieces = Frames.pieces(answer);
        for (int place = 0; place < pieces.size(); place++) {
            int number = place;
            byte[] value = wiring.frames().write(Frames.Kind.ANSWER, out -> {
                out.writeLong(number);
                out.writeBytes(pieces.get(number));
                out.writeBoolean(number == pieces.size() - 1);
            });
            wiring.sender().sendUnchecked(new ProducerRecord<>(only.topic(), 0, DefinitionTopic.utf8(id), value));
        }
    }

    /** @param ask sends the question under this id */
    byte[] await(Consumer<String> ask) {
        String id = UUID.randomUUID().toString();
        Awaited own = new Awaited();
        try {
            listen(id, own);
            ask.accept(id);
            long deadline = System.nanoTime() + patience.toNanos();
            while (!own.whole.isDone()) {
                if (System.nanoTime() - deadline > 0) {
                    throw new Unavailable(
                            "No instance has answered for "
                                    + Values.quote(wiring.topics().name()) + " within deliveryTimeout",
                            null);
                }
                readOrWait();
            }
            return own.whole.join();
        } catch (KafkaException e) {
            throw Cluster.fault(e, wiring.settings());
        } finally {
            awaited.remove(id);
        }
    }

    private void listen(String id, Awaited own) {
        reading.lock();
        try {
            boolean isBehind =
                    consumer == null || (awaited.isEmpty() && System.nanoTime() - readAt > NANOS_BEFORE_SKIPPING);
            if (consumer == null) {
                cluster.createAnswers();
                consumer = new KafkaConsumer<>(
                        wiring.settings().consumer(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
                consumer.assign(List.of(only));
            }
            if (isBehind) {
                consumer.seekToEnd(List.of(only));
                consumer.position(only);
            }
            awaited.put(id, own);
        } finally {
            reading.unlock();
        }
    }

    private void readOrWait() {
        if (reading.hasQueuedThreads() || !reading.tryLock()) {
            Cluster.pause(1);
            return;
        }
        try {
            if (consumer == null) {
                throw new AggkitException(Values.quote(wiring.topics().name()) + " has stopped");
            }
            consumer.poll(POLL).forEach(this::take);
            readAt = System.nanoTime();
        } finally {
            reading.unlock();
        }
    }

    private void take(ConsumerRecord<byte[], byte[]> record) {
        Awaited answer = record.key() == null ? null : awaited.get(new String(record.key(), StandardCharsets.UTF_8));
        if (answer != null) {
            Decoder in = wiring.frames().read(record.value()).content();
            long number = in.readLong();
            if (number == 0) {
                // A task that has moved answers again.
                answer.pieces.reset();
            } else if (number != answer.nextPiece) {
                return;
            }
            answer.nextPiece = number + 1;
            answer.pieces.writeBytes(in.readBytes());
            if (in.readBoolean()) {
                answer.whole.complete(answer.pieces.toByteArray());
            }
        }
    }

    @Override
    public void close() {
        reading.lock();
        try {
            if (consumer != null) {
                consumer.close();
            }
            consumer = null;
        } finally {
            reading.unlock();
        }
    }
}
