package io.aggkit.internal.exec;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers on a thread of its own, which ends when it is idle and comes back with news. What fails is tried again, after ever longer pauses. */
public final class RetryingThread {
    private static final Logger LOG = LoggerFactory.getLogger(RetryingThread.class);

    private final String name;
    private static final long MILLIS_OF_IDLENESS = 500;
    private final Consumer<RetryingThread> body;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private volatile @Nullable Thread thread;
    private final Backoff backoff = new Backoff();
    private volatile boolean stopping;
    private volatile @Nullable Throwable lastFailure;
    private boolean hasNews;

    public interface Turn {
        void take() throws Exception;
    }

    /** @param body runs on the thread, and calls {@link #repeat} */
    public RetryingThread(String name, Consumer<RetryingThread> body) {
        this.name = name;
        this.body = body;
    }

    public void repeat(Turn turn) {
        while (goesOn() && isCurrent()) {
            try {
                turn.take();
                noteProgress();
            } catch (Throwable e) {
                long pause = backoff.next();
                lastFailure = e;
                LOG.warn("A group of {} was not delivered, and is tried again in {} ms: {}", name, pause, e.toString());
                await(pause, false);
                wake();
            }
        }
    }

    /** Has the pauses begin anew. */
    public void noteProgress() {
        backoff.reset();
        lastFailure = null;
    }

    /** Waits a moment for {@link #wake}. If it gives false, {@link #repeat} ends with this turn. */
    public synchronized boolean awaitNews() {
        await(MILLIS_OF_IDLENESS, true);
        boolean goesOn = hasNews && goesOn();
        hasNews = false;
        thread = goesOn ? thread : null;
        return goesOn;
    }

    private synchronized void await(long millis, boolean endsAtNews) {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (goesOn() && !(endsAtNews && hasNews) && end - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            } catch (InterruptedException e) {
                LOG.debug("The deliveries of {} go on after an interrupt", name);
            }
        }
    }

    public synchronized void wake() {
        hasNews = true;
        notifyAll();
        if (thread == null && goesOn()) {
            Thread started = Daemons.named("aggkit-deliver-" + name).newThread(() -> body.accept(this));
            started.setContextClassLoader(loader);
            thread = started;
            started.start();
        }
    }

    public boolean goesOn() {
        return !stopping;
    }

    /** A receiver that sends to its own aggregation must not wait for itself. */
    public boolean isCurrent() {
        return Thread.currentThread().equals(thread);
    }

    public @Nullable Throwable lastFailure() {
        return lastFailure;
    }

    /** Waits for the delivery that is under way. */
    public void stop(Duration patience) {
        stopping = true;
        wake();
        try {
            Thread running = thread;
            if (running != null && !isCurrent()) {
                running.join(patience.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
