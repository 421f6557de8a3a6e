package io.aggkit.internal.live.kafka;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.jspecify.annotations.Nullable;

/** Writes lists of records, each in a transaction. A producer has one at a time, so several take turns. */
final class Transactions implements AutoCloseable {
    private static final int MOST_AT_ONCE = 4;
    /** A broker still ends a transaction after it has answered, and makes that producer's next one wait. */
    private static final int RESTING = 1;

    private final Supplier<Producer<byte[], byte[]>> newProducer;
    private final Duration closing;
    private final Semaphore turns = new Semaphore(MOST_AT_ONCE, true);
    private final Deque<Producer<byte[], byte[]>> idle = new ArrayDeque<>();
    private boolean closed;

    /** @param newProducer gives each producer a transactional id of its own */
    Transactions(Supplier<Producer<byte[], byte[]>> newProducer, Duration closing) {
        this.newProducer = newProducer;
        this.closing = closing;
    }

    void commit(List<ProducerRecord<byte[], byte[]>> records) {
        turns.acquireUninterruptibly();
        try {
            Producer<byte[], byte[]> rested = rested();
            try {
                commit(records, rested);
            } catch (KafkaException e) {
                // The brokers forget a producer that has been idle for long, and then have taken none of this.
                if (rested == null || Cluster.causes(e).noneMatch(InvalidPidMappingException.class::isInstance)) {
                    throw e;
                }
                commit(records, null);
            }
        } finally {
            turns.release();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if a record did.
    private void commit(List<ProducerRecord<byte[], byte[]>> records, @Nullable Producer<byte[], byte[]> used) {
        Producer<byte[], byte[]> producer = used;
        boolean kept = false;
        try {
            if (producer == null) {
                producer = newProducer.get();
                producer.initTransactions();
            }
            producer.beginTransaction();
            records.forEach(producer::send);
            producer.commitTransaction();
            kept = keep(producer);
        } finally {
            if (!kept && producer != null) {
                // Closing aborts what is open.
                producer.close(closing);
            }
        }
    }

    private synchronized @Nullable Producer<byte[], byte[]> rested() {
        return idle.size() > RESTING ? idle.removeFirst() : null;
    }

    private synchronized boolean keep(Producer<byte[], byte[]> producer) {
        return !closed && idle.add(producer);
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(producer -> producer.close(closing));
        idle.clear();
    }
}
