package io.aggkit.internal.exec;

/** The pauses between attempts: each twice the one before, up to five seconds. */
public final class Backoff {
    private static final long FIRST_MILLIS = 50;
    private static final long LONGEST_MILLIS = 5000;

    private long millis;

    public long next() {
        millis = Math.min(LONGEST_MILLIS, Math.max(FIRST_MILLIS, millis * 2));
        return millis;
    }

    void reset() {
        millis = 0;
    }
}
