package io.aggkit.internal.camel.message;

import io.aggkit.internal.exec.Backoff;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.live.TooManyGroups;
import io.aggkit.internal.value.Unavailable;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Unless told otherwise, camel-kafka commits past a record that failed. So such a record waits here if the cause can pass,
 * and is kept as rejected before it fails if not.
 */
public final class KafkaSends {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaSends.class);

    private final Supplier<RejectedRows> rejected;
    private final BooleanSupplier goesOn;

    public KafkaSends(Supplier<RejectedRows> rejected, BooleanSupplier goesOn) {
        this.rejected = rejected;
        this.goesOn = goesOn;
    }

    public void send(Message message, Supplier<@Nullable Provenance> provenance, Runnable send) {
        Object body = message.getBody();
        boolean readOnce =
                !(body instanceof StreamCache) && (body instanceof AutoCloseable || body instanceof Iterator);
        try {
            insist(send, !readOnce);
        } catch (RuntimeException e) {
            if (!(e instanceof Unavailable) || e instanceof TooManyGroups) {
                RejectedRow.Reason reason =
                        e instanceof TooManyGroups ? RejectedRow.Reason.MAX_GROUPS : RejectedRow.Reason.INVALID;
                insist(() -> rejected.get().keep(List.of(Rejections.of(message, provenance.get(), reason, e))), true);
            }
            throw e;
        }
    }

    /** Repeats the work for as long as it is only the store, the consumer or room that it lacks. */
    void insist(Runnable work, boolean canRepeat) {
        for (Backoff backoff = new Backoff(); ; ) {
            try {
                work.run();
                return;
            } catch (Unavailable e) {
                if (!canRepeat
                        || !goesOn.getAsBoolean()
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                long pause = backoff.next();
                LOG.warn("A record from Kafka waits, and is tried again in {} ms: {}", pause, e.getMessage());
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
            }
        }
    }
}
