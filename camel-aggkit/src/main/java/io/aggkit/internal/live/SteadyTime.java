package io.aggkit.internal.live;

/** A clock's time that never goes back: when the clock is set back, it goes on from where it stood. */
final class SteadyTime {
    private long latest = Long.MIN_VALUE;
    private volatile long offset;

    long at(long clockMillis) {
        if (clockMillis + offset < latest) {
            offset = latest - clockMillis;
        }
        latest = clockMillis + offset;
        return latest;
    }

    /** How far it is ahead of the clock. Any thread may ask. */
    long offset() {
        return offset;
    }

    /** Takes in a stored time. */
    void hasPassed(long time) {
        latest = Math.max(latest, time);
    }
}
