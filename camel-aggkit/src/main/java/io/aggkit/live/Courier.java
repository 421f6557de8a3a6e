package io.aggkit.live;

import io.aggkit.store.Daemons;
import io.aggkit.store.Ledger;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Encoder;
import io.aggkit.value.Unavailable;
import io.aggkit.value.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers finished groups on a thread of its own, in order, each until it succeeds. Others wait on its progress. */
final class Courier {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
    private static final int GROUPS_AT_ONCE = 256;

    private static final long MILLIS_BETWEEN_MARKS = 100;

    private final String name;
    private final Ledger<LiveState> ledger;
    private final Duration patience;
    private volatile @Nullable Thread thread;
    private volatile boolean stopping;
    private volatile long delivered;
    /** Known here before the store knows it, so that a failed commit repeats no delivery. */
    private volatile Outbox.@Nullable Waiting lastDelivered;

    private volatile @Nullable Throwable lastFailure;
    private boolean hasNews;

    private record Load(long first, List<Outbox.Waiting> groups, Ledger<LiveState>.Commit commit) {}

    /** @param patience how long others wait while nothing is delivered */
    Courier(String name, Ledger<LiveState> ledger, Duration patience) {
        this.name = name;
        this.ledger = ledger;
        this.patience = patience;
    }

    synchronized void start(LiveEngine.Receiver receiver) {
        if (thread != null) {
            throw LiveEngine.hasConsumerAlready(name);
        }
        stopping = false;
        hasNews = true;
        Thread started = Daemons.named("aggkit-deliver-" + name).newThread(() -> run(receiver));
        thread = started;
        started.start();
    }

    void stop() {
        Thread running = thread;
        stopping = true;
        wake();
        if (running != null && !isCurrentThread()) {
            try {
                running.join(patience.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        thread = null;
    }

    synchronized void wake() {
        hasNews = true;
        notifyAll();
    }

    /** A receiver that sends to its own aggregation must not wait for itself. */
    boolean isCurrentThread() {
        return Thread.currentThread() == thread;
    }

    boolean isRunning() {
        return thread != null;
    }

    private boolean goesOn() {
        return !stopping && isCurrentThread();
    }

    private void run(LiveEngine.Receiver receiver) {
        Backoff backoff = new Backoff();
        while (awaitNews()) {
            long before = delivered;
            try {
                deliverSome(receiver);
                lastFailure = null;
            } catch (Throwable e) {
                if (delivered > before || lastFailure == null) {
                    backoff.reset();
                }
                long pause = backoff.next();
                lastFailure = e;
                LOG.warn("A group of {} was not delivered, and is tried again in {} ms: {}", name, pause, e.toString());
                rest(pause);
            }
        }
    }

    /** An interrupt that was meant for a step ends the wait, and no more. */
    private synchronized void pause(long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        } catch (InterruptedException e) {
            LOG.debug("The deliveries of {} go on after an interrupt", name);
        }
    }

    private synchronized boolean awaitNews() {
        while (!hasNews && goesOn()) {
            pause(TimeUnit.HOURS.toNanos(1));
        }
        hasNews = false;
        return goesOn();
    }

    private synchronized void rest(long millis) {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (goesOn() && end - System.nanoTime() > 0) {
            pause(end - System.nanoTime());
        }
        hasNews = true;
    }

    private void deliverSome(LiveEngine.Receiver receiver) throws Exception {
        Load load = ledger.change(state -> {
            markDelivered(state);
            return new Load(state.outbox.delivered(), state.outbox.first(GROUPS_AT_ONCE), ledger.latest());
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
                    receiver.receive(waiting.messageId(name), copy(waiting.group()));
                } finally {
                    // A step may leave the flag set. This thread is stopped by other means.
                    Thread.interrupted();
                }
                lastDelivered = waiting;
                next++;
                if (!goesOn() || System.nanoTime() - markAt > 0) {
                    break;
                }
            }
        } finally {

            ledger.change(this::markDelivered);
            delivered = next;
            wake();
        }
    }

    private boolean markDelivered(LiveState state) {
        Outbox.Waiting last = lastDelivered;
        boolean behind = last != null && state.outbox.holds(last);
        if (last != null && behind) {
            state.outbox.deliveredUpTo(last.number() + 1);
            ledger.record(LiveState.record(RecordKind.DELIVERED, out -> out.writeLong(state.outbox.delivered())));
        }
        return behind;
    }

    private synchronized void signalProgress() {
        notifyAll();
    }

    /** A route may change the body that it is given, and then fail. */
    private FinishedGroup copy(FinishedGroup group) {
        if (!ledger.isDurable()) {
            Object row = group.row();
            Object own = row instanceof Map<?, ?> map
                    ? new LinkedHashMap<>(map)
                    : row instanceof List<?> list ? new ArrayList<>(list) : row;
            return new FinishedGroup(group.key(), group.size(), group.closedBy(), own, group.fault());
        }
        Encoder out = new Encoder();
        group.write(out);
        return FinishedGroup.read(out.decoderFrom(0));
    }

    /** Waits until the groups before this number are delivered, for as long as deliveries go on. */
    synchronized void awaitDelivered(long number, String purpose) {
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
        Throwable failure = lastFailure;
        String why = thread == null
                ? "no route consumes them"
                : failure == null ? "their route is still busy" : "their route fails with " + failure;
        return new Unavailable(
                purpose + ", but no group of " + Values.quote(name) + " was delivered within deliveryTimeout: " + why
                        + ". They are kept",
                failure);
    }
}
