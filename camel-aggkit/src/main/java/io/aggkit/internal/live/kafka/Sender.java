package io.aggkit.internal.live.kafka;

import io.aggkit.internal.exec.Stopwatch;
import io.aggkit.internal.live.LiveEngine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Sends the records of a message: wholly or not at all, which takes a transaction if there are several. */
final class Sender implements AutoCloseable {

    private static final Duration CLOSING = Duration.ofSeconds(5);
    /** The commit ends the lingering, so a list leaves in one request. */
    private static final int LINGER_MILLIS_IN_TRANSACTION = 5;

    final Stopwatch times = new Stopwatch();

    private final KafkaSettings settings;
    private final Producer<byte[], byte[]> plain;
    private final Transactions transactions;

    Sender(KafkaSettings settings, Topics topics) {
        this.settings = settings;
        this.plain = producer(settings.producer());
        this.transactions = new Transactions(
                () -> {
                    Map<String, Object> own = settings.producer();
                    own.put(
                            ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                            topics.application() + "-sender-" + UUID.randomUUID());
                    own.put(ProducerConfig.LINGER_MS_CONFIG, LINGER_MILLIS_IN_TRANSACTION);
                    return producer(own);
                },
                CLOSING);
    }

    private static Producer<byte[], byte[]> producer(Map<String, Object> settings) {
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    LiveEngine.Receipt send(List<ProducerRecord<byte[], byte[]>> records) {
        long began = System.nanoTime();
        try {
            if (records.size() == 1) {
                Future<RecordMetadata> sent = plain.send(records.get(0), (place, failure) -> {
                    if (failure == null) {
                        times.stop(began);
                    }
                });
                return new LiveEngine.Receipt() {
                    @Override
                    public void await() {
                        Cluster.get(sent, settings);
                    }

                    @Override
                    public boolean isDone() {
                        return sent.isDone();
                    }
                };
            }
            if (!records.isEmpty()) {
                // Rows that were sent before, and not waited for, keep their place.
                plain.flush();
                transactions.commit(records);
                times.stop(began);
            }
            return LiveEngine.Receipt.SAFE;
        } catch (KafkaException e) {
            throw Cluster.fault(e, settings);
        }
    }

    /** For a record whose loss its reader notices. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void sendUnchecked(ProducerRecord<byte[], byte[]> record) {
        plain.send(record);
    }

    /** Sends records that do not depend on each other, and gives where they are once Kafka has them all. */
    List<RecordMetadata> sendEach(List<ProducerRecord<byte[], byte[]>> records) {
        List<Future<RecordMetadata>> sent = records.stream().map(plain::send).toList();
        return sent.stream().map(answer -> Cluster.get(answer, settings)).toList();
    }

    @Override
    public void close() {
        plain.close(CLOSING);
        transactions.close();
    }
}
