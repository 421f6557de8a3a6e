package io.aggkit.internal.store;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Lets one of the replicas on a server do some work, and another once that one is gone. For one thread at a time. */
public final class Lead implements AutoCloseable {
    private static final long NANOS_BETWEEN_ATTEMPTS = TimeUnit.SECONDS.toNanos(1);

    private final Database database;
    private final String lock;
    private final AtomicLong terms = new AtomicLong();
    private long nextAttempt = System.nanoTime();

    public Lead(Database database, String work) {
        this.database = database;
        this.lock = "lead:" + work;
    }

    /** Whether this process may do the work now. */
    public boolean isOurs() {
        if (isHeld()) {
            return true;
        }
        if (System.nanoTime() - nextAttempt < 0) {
            return false;
        }
        // A store that is down is tried, and reported, each time.
        boolean taken = database.tryLock(lock, false);
        nextAttempt = System.nanoTime() + (taken ? 0 : NANOS_BETWEEN_ATTEMPTS);
        terms.addAndGet(taken ? 1 : 0);
        return taken;
    }

    /** Changes when another process may have had the lead in between. */
    public long term() {
        return database.isServer() ? terms.get() : 0;
    }

    /** Whether no other process can have had the lead since this term. It asks nobody. */
    public boolean isStillOurs(long term) {
        return term == term() && isHeld();
    }

    public boolean isHeld() {
        return !database.isServer() || database.holds(lock);
    }

    @Override
    public void close() {
        database.unlock(lock);
    }
}
