package io.aggkit.internal.live;

/** A clock's time that never goes back: when the clock is set back, it goes on from where it stood. */
public final class SteadyTime {
    private long latest = Long.MIN_VALUE;
    private long offset;

    public long at(long clockMillis) {
        if (clockMillis + offset < latest) {
            offset = latest - clockMillis;
        }
        latest = clockMillis + offset;
        return latest;
    }

    /** Takes in a stored time. */
    public void hasPassed(long time) {
        latest = Math.max(latest, time);
    }
}
