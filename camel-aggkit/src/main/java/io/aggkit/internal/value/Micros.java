package io.aggkit.internal.value;

import java.time.Instant;

/** Moments as microseconds since 1970. */
public final class Micros {
    /** Before every time, and far enough from overflow that a span can be taken from it. */
    public static final long NONE = Long.MIN_VALUE / 2;

    public static final long PER_MILLI = 1000;
    public static final long PER_SECOND = 1000 * PER_MILLI;
    public static final long PER_DAY = 86_400 * PER_SECOND;

    /** As good as for ever. */
    public static final long LONGEST = 10_000 * 366 * PER_DAY;

    private static final long NANOS_PER_MICRO = 1000;

    private Micros() {}

    public static long of(Instant time) {
        return time.getEpochSecond() * PER_SECOND + time.getNano() / NANOS_PER_MICRO;
    }

    public static long ofSpan(long millis) {
        return Math.min(millis, LONGEST / PER_MILLI) * PER_MILLI;
    }

    public static Instant toInstant(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, PER_SECOND), Math.floorMod(micros, PER_SECOND) * NANOS_PER_MICRO);
    }

    /** The first millisecond that is not before it. */
    public static long toMillis(long micros) {
        return -Math.floorDiv(-micros, PER_MILLI);
    }
}
