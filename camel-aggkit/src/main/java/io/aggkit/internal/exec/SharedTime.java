package io.aggkit.internal.exec;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Counts the time that a caller spends in tasks which any thread could have taken. The rest bounds what more cores can gain. */
public final class SharedTime {
    private static final ThreadLocal<@Nullable SharedTime> COUNTING = new ThreadLocal<>();

    private final LongSupplier clock;
    private long total;
    private boolean isInTask;

    private SharedTime(LongSupplier clock) {
        this.clock = clock;
    }

    /** Runs the work, and gives that time. */
    public static long during(LongSupplier clock, Runnable work) {
        SharedTime time = new SharedTime(clock);
        COUNTING.set(time);
        try {
            work.run();
            return time.total;
        } finally {
            COUNTING.remove();
        }
    }

    static void run(Runnable task) {
        SharedTime time = COUNTING.get();
        if (time == null || time.isInTask) {
            task.run();
            return;
        }
        long start = time.clock.getAsLong();
        time.isInTask = true;
        task.run();
        time.isInTask = false;
        time.total += time.clock.getAsLong() - start;
    }
}
