package io.aggkit.internal.exec;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The threads that all names share. None is kept while there is nothing to do. */
public final class Background {
    private static final long SECONDS_OF_IDLE_THREAD = 2;
    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, Daemons.named("aggkit-timer"));
    private static final Executor WORKERS = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            SECONDS_OF_IDLE_THREAD,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Daemons.named("aggkit-worker"));

    static {
        TIMER.setKeepAliveTime(SECONDS_OF_IDLE_THREAD, TimeUnit.SECONDS);
        TIMER.allowCoreThreadTimeOut(true);
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private Background() {}

    /** Runs the work with the caller's class loader, by which stored objects find their classes. */
    public static void run(Runnable work) {
        run(work, Thread.currentThread().getContextClassLoader());
    }

    public static void run(Runnable work, @Nullable ClassLoader loader) {
        WORKERS.execute(() -> {
            Thread.currentThread().setContextClassLoader(loader);
            work.run();
        });
    }

    /**
     * Runs the work whenever it is due and not running, until the result is cancelled.
     *
     * @param isDue is asked this often, and must not wait for anything
     */
    public static Future<?> whenever(long millis, BooleanSupplier isDue, Runnable work) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        AtomicBoolean running = new AtomicBoolean();
        Runnable once = () -> {
            try {
                work.run();
            } finally {
                running.set(false);
            }
        };
        Runnable look = () -> {
            try {
                if (!running.get() && isDue.getAsBoolean()) {
                    running.set(true);
                    run(once, loader);
                }
            } catch (RuntimeException | Error e) {
                // The timer would never look again.
                running.set(false);
                LoggerFactory.getLogger(Background.class).warn("Work in the background could not begin", e);
            }
        };
        return TIMER.scheduleWithFixedDelay(look, millis, millis, TimeUnit.MILLISECONDS);
    }
}
