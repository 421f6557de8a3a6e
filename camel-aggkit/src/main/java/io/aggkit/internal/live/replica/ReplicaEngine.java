package io.aggkit.internal.live.replica;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.exec.Background;
import io.aggkit.internal.exec.Stopwatch;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.Answer;
import io.aggkit.internal.live.GroupKey;
import io.aggkit.internal.live.LiveStatus;
import io.aggkit.internal.live.MessageTimes;
import io.aggkit.internal.live.Progress;
import io.aggkit.internal.live.Question;
import io.aggkit.internal.live.SharedEngine;
import io.aggkit.internal.live.local.Inbox;
import io.aggkit.internal.live.local.LiveState;
import io.aggkit.internal.live.local.LocalEngine;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Heartbeat;
import io.aggkit.internal.store.StoredName;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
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
    private final Requests questions;
    private final Heartbeat heartbeat;
    private final Future<?> commits;
    private final boolean onlyRemembersKeys;
    private final ReentrantLock taking = new ReentrantLock(true);

    /** Both count from 1, since an earlier run may have left rows. */
    private final AtomicLong forwarded = new AtomicLong(1);

    private final AtomicLong forwardedAndTaken = new AtomicLong();
    private final AtomicLong forwardedAndSettled = new AtomicLong();

    /** What a request asks for. The ordinals are stored. */
    private enum Settling {
        /** To deliver what has closed, once the inbox is taken. */
        DRAIN,
        FLUSH,
        FLUSH_KEY
    }

    /** @throws StoreException if the stored groups are damaged, or of a definition that this one cannot go on from */
    public ReplicaEngine(
            String name, LivePlan plan, Pipeline pipeline, Database database, Clock clock, StateCache cache) {
        StoredName stored = new StoredName(database, LiveState.PREFIX + name);
        this.name = name;
        this.onlyRemembersKeys = plan.onlyRemembers();
        this.inbox = new Inbox(stored, plan);
        this.forwarder = new Forwarder(name, plan, pipeline, stored, inbox, cache, clock);
        this.requests = new Requests(stored, BlockTable.Part.REQUESTS);
        this.questions = new Requests(stored, BlockTable.Part.QUESTIONS);
        this.local = new LocalEngine(name, plan, pipeline, database, clock, cache).start(taken -> {
            forwarder.join(taken);
            LOG.info("Another replica owns {}. This one hands its rows over, and stands by", name);
        });
        // A split waits for its rows only at its end.
        this.commits = Background.whenever(MILLIS_BETWEEN_COMMITS, () -> !forwarder.isSettled(), forwarder::settle);
        this.heartbeat = database.heartbeat();
        heartbeat.watch(inbox.table, new Watcher(() -> take(true)));
        heartbeat.watch(
                requests.asked,
                new Watcher(() -> requests.answer(() -> take(false), in -> Answer.toBytes(() -> settleAsOwner(in)))));
        heartbeat.watch(
                questions.asked,
                new Watcher(() ->
                        questions.answer(() -> take(false), in -> Answer.toBytes(() -> local.ask(Question.read(in))))));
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

    /** Takes what is in the inbox now, and no more: rows that keep coming then share larger commits. False if some stay. */
    private boolean take(boolean mayLeave) {
        long last = inbox.table.last();
        long taken = 0;
        while (taken >= 0 && taken < last) {
            taking.lock();
            try {
                taken = local.takeFromInbox(inbox, mayLeave);
            } finally {
                taking.unlock();
            }
        }
        return taken >= last || inbox.table.sizes(0, 1).stream().allMatch(block -> block.getKey() > last);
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
    public Receipt add(Body message, @Nullable Receipt earlier, MessageTimes times) {
        if (actsAsOwner()) {
            return local.add(message, earlier, times);
        }
        try {
            return forwarder.add(message, times);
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
    public void report(Progress progress) {
        if (!actsAsOwner()) {
            // Only the owner knows of all rows that wait.
            forwarder
                    .send(List.of(Inbox.recordOf(new Progress(progress.inputs(), Progress.NO_TIME))))
                    .await();
        } else {
            local.report(take(true) ? progress : new Progress(progress.inputs(), Progress.NO_TIME));
        }
    }

    @Override
    public long reportDue() {
        return local.reportDue();
    }

    @Override
    public Answer ask(Question question) {
        forwarder.settle();
        byte[] reply = local.provesOwner() ? null : questions.ask(question::write, local::isLoaded);
        if (reply != null) {
            return Answer.read(reply);
        }
        take(false);
        return local.ask(question);
    }

    @Override
    public void flush() {
        settle(out -> out.writeLong(Settling.FLUSH.ordinal()), true);
    }

    @Override
    public void flush(GroupKey key) {
        settle(
                out -> {
                    out.writeLong(Settling.FLUSH_KEY.ordinal());
                    key.write(out);
                },
                false);
    }

    @Override
    public void drain() {
        settle(out -> out.writeLong(Settling.DRAIN.ordinal()), true);
    }

    private void settle(Consumer<Encoder> request, boolean leavesNoWork) {
        long sent = forwarded.get();
        forwarder.settle();
        byte[] reply = local.provesOwner() ? null : requests.ask(request, local::isLoaded);
        if (reply != null) {
            Answer.read(reply);
        } else {
            Encoder own = new Encoder();
            request.accept(own);
            take(false);
            settleAsOwner(own.decoderFrom(0));
        }
        if (leavesNoWork) {
            forwardedAndSettled.accumulateAndGet(sent, Math::max);
        }
    }

    private Answer settleAsOwner(Decoder request) {
        switch (Settling.values()[request.readBelow(Settling.values().length)]) {
            case DRAIN -> local.awaitDelivery();
            case FLUSH -> local.flush();
            case FLUSH_KEY -> local.flush(GroupKey.read(request));
        }
        return new Answer(List.of(), null);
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
    public long filteredRows() {
        return local.filteredRows() + forwarder.filtered.sum();
    }

    @Override
    public Stopwatch.Reading commitTimes() {
        return local.commitTimes().plus(forwarder.commitTimes());
    }

    @Override
    public void close() {
        commits.cancel(false);
        heartbeat.unwatch(inbox.table);
        heartbeat.unwatch(requests.asked);
        heartbeat.unwatch(questions.asked);
        forwarder.settle();
        local.close();
    }
}
