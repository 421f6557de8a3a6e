package io.aggkit.internal.identity;

import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the rejected rows of one name, and logs them: the first at once, and then one in ten seconds at most. */
public final class RejectionLog {
    private static final Logger LOG = LoggerFactory.getLogger(RejectionLog.class);
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final String name;
    private long count;
    private long late;
    private long loggedAt;

    public RejectionLog(String name) {
        this.name = name;
    }

    public synchronized void add(RejectedRow row) {
        late += row.reason() == RejectedRow.Reason.LATE ? 1 : 0;
        if (count++ == 0 || System.nanoTime() - loggedAt > QUIET_NANOS) {
            loggedAt = System.nanoTime();
            LOG.warn(
                    "{} has rejected a row ({}; {} so far): {}. It is kept for aggkit:rejected:{}",
                    name,
                    row.reason(),
                    count,
                    row.problem(),
                    name);
        }
    }

    public synchronized long count() {
        return count;
    }

    public synchronized long late() {
        return late;
    }
}
