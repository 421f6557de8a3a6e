package io.aggkit.internal.exec;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers on a thread of its own until it is stopped. What fails is tried again, after ever longer pauses. */
public final class RetryingThread {
    private static final Logger LOG = LoggerFactory.getLogger(RetryingThread.class);

    private final String name;
    private final Thread thread;
    private final Backoff backoff = new Backoff();
    private volatile boolean stopping;
    private volatile @Nullable Throwable lastFailure;
    private boolean hasNews = true;

    public interface Turn {
        void take() throws Exception;
    }

    /** @param body runs on the thread, and calls {@link #repeat} */
    public RetryingThread(String name, Consumer<RetryingThread> body) {
        this.name = name;
        this.thread = Daemons.named("aggkit-deliver-" + name).newThread(() -> body.accept(this));
    }

    public void start() {
        thread.start();
    }

    public void repeat(Turn turn) {
        while (goesOn()) {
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

    /** Waits for {@link #wake}, and tells whether the thread goes on. */
    public boolean awaitNews() {
        await(TimeUnit.HOURS.toMillis(1), true);
        return goesOn();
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
        hasNews = false;
    }

    public synchronized void wake() {
        hasNews = true;
        notifyAll();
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
            if (!isCurrent()) {
                thread.join(patience.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
