package io.aggkit.kafka;

import io.aggkit.live.LiveEngine;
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
import org.jspecify.annotations.Nullable;

/** Sends the records of a message: wholly or not at all, which takes a transaction if there are several. */
final class Sender implements AutoCloseable {
    private static final LiveEngine.Receipt SAFE = () -> {};
    private static final Duration CLOSING = Duration.ofSeconds(5);

    private final KafkaSettings settings;
    private final Topics topics;
    private final Producer<byte[], byte[]> plain;
    private @Nullable Producer<byte[], byte[]> transactional;

    Sender(KafkaSettings settings, Topics topics) {
        this.settings = settings;
        this.topics = topics;
        this.plain = producer(settings.producer());
    }

    private static Producer<byte[], byte[]> producer(Map<String, Object> settings) {
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    LiveEngine.Receipt send(List<ProducerRecord<byte[], byte[]>> records) {
        try {
            if (records.size() == 1) {
                Future<RecordMetadata> sent = plain.send(records.get(0));
                return () -> Cluster.get(sent, settings);
            }
            if (!records.isEmpty()) {
                sendTogether(records);
            }
            return SAFE;
        } catch (KafkaException e) {
            throw Cluster.fault(e, settings);
        }
    }

    /** Sends one record, and gives its offset. */
    long sendNow(ProducerRecord<byte[], byte[]> record) {
        return Cluster.get(plain.send(record), settings).offset();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if a record did.
    private synchronized void sendTogether(List<ProducerRecord<byte[], byte[]>> records) {
        // Rows that were sent before, and not waited for, keep their place.
        plain.flush();
        Producer<byte[], byte[]> producer = transactional;
        transactional = null;
        try {
            if (producer == null) {
                Map<String, Object> own = settings.producer();
                own.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, topics.application() + "-sender-" + UUID.randomUUID());
                own.put(ProducerConfig.LINGER_MS_CONFIG, 5);
                producer = producer(own);
                producer.initTransactions();
            }
            producer.beginTransaction();
            records.forEach(producer::send);
            producer.commitTransaction();
            transactional = producer;
        } finally {
            if (transactional == null && producer != null) {
                // Closing aborts what is open. The next message gets a new producer.
                producer.close(CLOSING);
            }
        }
    }

    @Override
    public synchronized void close() {
        plain.close(CLOSING);
        if (transactional != null) {
            transactional.close(CLOSING);
        }
    }
}
