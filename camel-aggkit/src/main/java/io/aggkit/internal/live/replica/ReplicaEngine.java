package io.aggkit.internal.live.replica;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Background;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.LiveStatus;
import io.aggkit.internal.live.SharedEngine;
import io.aggkit.internal.live.local.Inbox;
import io.aggkit.internal.live.local.LiveState;
import io.aggkit.internal.live.local.LocalEngine;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Heartbeat;
import io.aggkit.internal.store.StoredName;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A live aggregation that any number of processes run on one PostgreSQL database. The one that holds the name's lock
 * owns it, and aggregates and delivers. The others commit their rows to its inbox, and wait for the lock.
 */
public final class ReplicaEngine implements SharedEngine {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaEngine.class);

    private static final long MILLIS_BETWEEN_COMMITS = 20;

    private final String name;
    private final LocalEngine local;
    private final Inbox inbox;
    private final Forwarder forwarder;
    private final Requests requests;
    private final Heartbeat heartbeat;
    private final Future<?> commits;
    private final boolean onlyRemembersKeys;
    private final ReentrantLock taking = new ReentrantLock(true);

    /** Both count from 1, since an earlier run may have left rows. */
    private final AtomicLong forwarded = new AtomicLong(1);

    private final AtomicLong forwardedAndTaken = new AtomicLong();
    private final AtomicLong forwardedAndSettled = new AtomicLong();

    /** @throws StoreException if the stored groups are damaged, or of a definition that this one cannot go on from */
    public ReplicaEngine(
            String name, LivePlan plan, Pipeline pipeline, Database database, Clock clock, StateCache cache) {
        StoredName stored = new StoredName(database, LiveState.PREFIX + name);
        this.name = name;
        this.onlyRemembersKeys = plan.passesFirstRow();
        this.inbox = new Inbox(stored, plan);
        this.forwarder = new Forwarder(name, plan, pipeline, stored, inbox, cache, clock);
        this.requests = new Requests(stored);
        this.local = new LocalEngine(name, plan, pipeline, database, clock, cache).start(taken -> {
            forwarder.join(taken);
            LOG.info("Another replica owns {}. This one hands its rows over, and stands by", name);
        });
        // A split waits for its rows only at its end.
        this.commits = Background.whenever(MILLIS_BETWEEN_COMMITS, () -> !forwarder.isSettled(), forwarder::settle);
        this.heartbeat = database.heartbeat();
        heartbeat.watch(inbox.table, new Watcher(() -> take(true)));
        heartbeat.watch(requests.asked, new Watcher(() -> requests.answer(this::settleAsOwner)));
    }

    /** Runs some work of the owner when blocks wait for it, one run at a time. */
    private final class Watcher implements Heartbeat.Watcher {
        private final AtomicBoolean running = new AtomicBoolean();
        private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
        private final Runnable work;

        Watcher(Runnable work) {
            this.work = work;
        }

        @Override
        public boolean wantsBlocks() {
            return !running.get() && local.isLoaded();
        }

        @Override
        public void blocksWait() {
            running.set(true);
            Background.run(
                    () -> {
                        try {
                            work.run();
                        } catch (RuntimeException e) {
                            LOG.debug("What other replicas have left for {} stays for now", name, e);
                        } finally {
                            running.set(false);
                        }
                    },
                    loader);
        }
    }

    /** Takes what is in the inbox now, and no more: rows that keep coming then share larger commits. */
    private void take(boolean mayLeave) {
        long last = inbox.table.last();
        for (long taken = 0; taken >= 0 && taken < last; ) {
            taking.lock();
            try {
                taken = local.takeFromInbox(inbox, mayLeave);
            } finally {
                taking.unlock();
            }
        }
    }

    /** If so, the rows that this process has handed over are in their groups, so that its later ones come after them. */
    private boolean actsAsOwner() {
        if (!local.provesOwner()) {
            return false;
        }
        long sent = forwarded.get();
        if (forwardedAndTaken.get() < sent) {
            forwarder.settle();
            take(false);
            forwardedAndTaken.accumulateAndGet(sent, Math::max);
        }
        return true;
    }

    @Override
    public Receipt add(Body message, @Nullable Receipt earlier) {
        if (actsAsOwner()) {
            return local.add(message, earlier);
        }
        try {
            return forwarder.add(message);
        } finally {
            forwarded.incrementAndGet();
        }
    }

    @Override
    public void endFile(FileVersion file, boolean succeeded) {
        if (actsAsOwner()) {
            // Other replicas may have sent rows of it.
            take(false);
            local.endFile(file, succeeded);
        } else {
            forwarder.send(List.of(Inbox.recordOf(file, succeeded))).await();
            forwarded.incrementAndGet();
        }
    }

    @Override
    public List<FileVersion> openFiles() {
        return actsAsOwner() ? local.openFiles() : List.of();
    }

    @Override
    public void flush() {
        settle(Requests.Kind.FLUSH);
    }

    @Override
    public void drain() {
        settle(Requests.Kind.DRAIN);
    }

    private void settle(Requests.Kind kind) {
        long sent = forwarded.get();
        forwarder.settle();
        if (local.provesOwner() || !requests.ask(kind, local::isLoaded)) {
            settleAsOwner(kind);
        }
        forwardedAndSettled.accumulateAndGet(sent, Math::max);
    }

    private void settleAsOwner(Requests.Kind kind) {
        take(false);
        if (kind == Requests.Kind.FLUSH) {
            local.flush();
        } else {
            local.awaitDelivery();
        }
    }

    @Override
    public boolean mayHaveWork() {
        if (!actsAsOwner()) {
            return forwardedAndSettled.get() < forwarded.get();
        }
        return local.status().hasWork(onlyRemembersKeys);
    }

    @Override
    public boolean isOwner() {
        return local.isOwner();
    }

    @Override
    public RejectedRows rejected() {
        return local.rejected();
    }

    @Override
    public void attach(Receiver receiver) {
        local.attach(receiver);
    }

    @Override
    public void detach() {
        local.detach();
    }

    @Override
    public LiveStatus status() {
        return local.status();
    }

    @Override
    public void close() {
        commits.cancel(false);
        heartbeat.unwatch(inbox.table);
        heartbeat.unwatch(requests.asked);
        forwarder.settle();
        local.close();
    }
}
