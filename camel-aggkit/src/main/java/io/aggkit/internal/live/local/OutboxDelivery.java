package io.aggkit.internal.live.local;

import io.aggkit.AggkitException;
import io.aggkit.internal.exec.RetryingThread;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.store.GroupCommits;
import io.aggkit.internal.store.pages.JournaledState;
import io.aggkit.internal.value.Unavailable;
import io.aggkit.internal.value.Values;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Delivers finished groups on a thread of its own, in order, each until it succeeds. Others wait on its progress. */
final class OutboxDelivery {

    private static final int GROUPS_AT_ONCE = 256;

    private static final long MILLIS_BETWEEN_MARKS = 100;

    private final String name;
    private final JournaledState<LiveState> journaled;
    private final Duration patience;
    private volatile @Nullable RetryingThread thread;
    private volatile long delivered;
    /** Known here before the store knows it, so that a failed commit repeats no delivery. */
    private volatile Outbox.@Nullable Waiting lastDelivered;

    private record Load(long first, List<Outbox.Waiting> groups, GroupCommits.Commit commit) {}

    /** @param patience how long others wait while nothing is delivered */
    OutboxDelivery(String name, JournaledState<LiveState> journaled, Duration patience) {
        this.name = name;
        this.journaled = journaled;
        this.patience = patience;
    }

    synchronized void start(LiveEngine.Receiver receiver) {
        if (thread != null) {
            throw LiveEngine.hasConsumerAlready(name);
        }
        RetryingThread started = new RetryingThread(
                name,
                own -> own.repeat(() -> {
                    if (own.awaitNews()) {
                        deliverSome(receiver, own);
                    }
                }));
        thread = started;
    }

    void stop() {
        RetryingThread running = thread;
        if (running != null) {
            running.stop(patience);
        }
        thread = null;
    }

    void wake() {
        RetryingThread running = thread;
        if (running != null) {
            running.wake();
        }
    }

    boolean isCurrentThread() {
        RetryingThread running = thread;
        return running != null && running.isCurrent();
    }

    boolean isRunning() {
        return thread != null;
    }

    private void deliverSome(LiveEngine.Receiver receiver, RetryingThread own) throws Exception {
        Load load = journaled.change(state -> {
            markDelivered(state);
            return new Load(state.outbox.delivered(), state.outbox.first(GROUPS_AT_ONCE), journaled.latest());
        });
        delivered = load.first;
        if (load.groups.isEmpty()) {
            signalProgress();
            return;
        }
        // A group that a crash could still undo is not given out.
        load.commit.await();
        long markAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(MILLIS_BETWEEN_MARKS);
        long next = load.first;
        try {
            for (Outbox.Waiting waiting : load.groups) {
                try {
                    receiver.receive(waiting.messageId(name), waiting.group());
                } finally {
                    // A step may leave the flag set. This thread is stopped by other means.
                    Thread.interrupted();
                }
                own.noteProgress();
                lastDelivered = waiting;
                next++;
                if (!own.goesOn() || System.nanoTime() - markAt > 0) {
                    break;
                }
            }
        } finally {

            journaled.change(this::markDelivered);
            delivered = next;
            signalProgress();
            own.wake();
        }
    }

    private boolean markDelivered(LiveState state) {
        Outbox.Waiting last = lastDelivered;
        boolean behind = last != null && state.outbox.holds(last);
        if (last != null && behind) {
            state.processor.change(() -> state.outbox.deliveredUpTo(last.number() + 1));
        }
        return behind;
    }

    private synchronized void signalProgress() {
        notifyAll();
    }

    /** Waits until the groups before this number are delivered, for as long as deliveries go on. */
    synchronized void awaitDelivered(long number, String purpose) {
        wake();
        long seen = delivered;
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            while (delivered < number) {
                if (delivered != seen) {
                    seen = delivered;
                    deadline = System.nanoTime() + patience.toNanos();
                }
                if (deadline - System.nanoTime() <= 0) {
                    throw stalled(purpose);
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AggkitException(purpose + ", and the wait was interrupted", e);
        }
    }

    private AggkitException stalled(String purpose) {
        RetryingThread running = thread;
        Throwable failure = running == null ? null : running.lastFailure();
        String why = running == null
                ? "no route consumes them"
                : failure == null ? "their route is still busy" : "their route fails with " + failure;
        return new Unavailable(
                purpose + ", but no group of " + Values.quote(name) + " was delivered within deliveryTimeout: " + why
                        + ". They are kept",
                failure);
    }
}
