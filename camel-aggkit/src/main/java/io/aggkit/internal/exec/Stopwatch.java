package io.aggkit.internal.exec;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** How often something has happened, and how long it took in all. Any thread may use it. */
public final class Stopwatch {
    private final LongAdder count = new LongAdder();
    private final LongAdder nanos = new LongAdder();

    public record Reading(long count, long nanos) {
        public Reading plus(Reading other) {
            return new Reading(count + other.count, nanos + other.nanos);
        }

        public long millis() {
            return TimeUnit.NANOSECONDS.toMillis(nanos);
        }
    }

    /** @param began by {@link System#nanoTime} */
    public void stop(long began) {
        nanos.add(System.nanoTime() - began);
        count.increment();
    }

    public Reading read() {
        return new Reading(count.sum(), nanos.sum());
    }
}
