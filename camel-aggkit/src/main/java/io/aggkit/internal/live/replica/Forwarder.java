package io.aggkit.internal.live.replica;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Stopwatch;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.live.MessageTimes;
import io.aggkit.internal.live.Progress;
import io.aggkit.internal.live.RowSender;
import io.aggkit.internal.live.local.Inbox;
import io.aggkit.internal.live.local.LiveState;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.GroupCommits;
import io.aggkit.internal.store.NameTaken;
import io.aggkit.internal.store.SharedWrites;
import io.aggkit.internal.store.StoredName;
import io.aggkit.internal.store.pages.JournaledState;
import io.aggkit.internal.value.Currencies;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Takes messages for a name that another replica owns, and commits their rows to its inbox. Any thread may use it. */
final class Forwarder {
    private static final long NANOS_BETWEEN_READS = TimeUnit.SECONDS.toNanos(1);
    private static final long MOST_UNCOMMITTED_BYTES = 4 << 20;
    private static final long NANOS_BETWEEN_LOOKS = TimeUnit.MILLISECONDS.toNanos(100);

    final LongAdder filtered = new LongAdder();

    private final String name;
    private final LivePlan plan;
    private final StoredName stored;
    private final StateCache cache;
    private final Clock clock;
    private final Inbox inbox;
    private final RowSender sender;
    private final SeenColumns columns;
    private final SharedWrites<List<byte[]>> writes;
    private final AtomicLong uncommittedBytes = new AtomicLong();
    private volatile boolean mayKnowFormatOne = true;
    private volatile boolean hasRead;
    private volatile long readAt;

    Forwarder(
            String name,
            LivePlan plan,
            Pipeline pipeline,
            StoredName stored,
            Inbox inbox,
            StateCache cache,
            Clock clock) {
        this.name = name;
        this.plan = plan;
        this.stored = stored;
        this.cache = cache;
        this.clock = clock;
        this.inbox = inbox;
        this.sender = new RowSender(plan, pipeline, Integer.MAX_VALUE, RowSender.ONE_LANE);
        this.columns = plan.newSeenColumns();
        this.writes = new SharedWrites<>(messages -> {
            uncommittedBytes.set(0);
            inbox.write(messages.stream().flatMap(List::stream).iterator());
        });
    }

    /**
     * Makes sure that the owner can use what this process sends.
     *
     * @throws StoreException if not, or if the definition cannot go on with the open groups
     */
    void join(NameTaken taken) {
        for (StoredName.Head head = stored.head(); head.format() == 1; head = stored.head()) {
            if (head.isAsFormatOneLeftIt()
                    || Thread.currentThread().isInterrupted()
                    || stored.database().tryLock(stored.name(), false)) {
                stored.database().unlock(stored.name());
                throw taken;
            }
            // The owner is migrating it.
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
        readState(state -> state.requireFit(name, plan, true, () -> true));
    }

    private void readState(Consumer<LiveState> check) {
        readAt = System.nanoTime();
        JournaledState.peek(
                stored, cache, (store, formatOne) -> LiveState.read(name, plan, store, cache, formatOne), state -> {
                    check.accept(state);
                    columns.add(state.processor.columns.seen());
                    state.processor.setClock(clock.millis());
                    mayKnowFormatOne = state.processor.mayKnowFormatOne();
                    return true;
                });
        hasRead = true;
    }

    LiveEngine.Receipt add(Body message, MessageTimes times) {
        if (!hasRead) {
            readState(state -> {});
        }
        SeenColumns.Check check = columns.newCheck();
        try (Spool spool = new Spool()) {
            long leftOut = sender.write(
                    message, times, mayKnowFormatOne, check, (rows, lane) -> spool.add(Inbox.recordOf(rows)));
            requireFit(check);
            filtered.add(leftOut);
            Progress progress = times.after();
            if (!progress.isEmpty()) {
                spool.add(Inbox.recordOf(progress));
            }
            // The owner settles which currency came first.
            columns.add(check.firstSeen().stream()
                    .filter(column -> !Currencies.isEntry(column))
                    .toList());
            if (spool.isInFile()) {
                writes.settle();
                inbox.write(spool.readFile());
                return LiveEngine.Receipt.SAFE;
            }
            return spool.records.isEmpty() ? LiveEngine.Receipt.SAFE : send(spool.records);
        }
    }

    /** The owner may have seen more since. */
    private void requireFit(SeenColumns.Check check) {
        boolean mayRead = System.nanoTime() - readAt > NANOS_BETWEEN_READS;
        try {
            check.requireFit();
            if (!mayRead || check.firstSeen().stream().noneMatch(Currencies::isEntry)) {
                return;
            }
        } catch (AggkitException e) {
            if (!mayRead) {
                throw e;
            }
        }
        readState(state -> {});
        check.requireFit();
    }

    LiveEngine.Receipt send(List<byte[]> records) {
        GroupCommits.Commit commit = writes.add(records);
        if (uncommittedBytes.addAndGet(
                        records.stream().mapToLong(record -> record.length).sum())
                > MOST_UNCOMMITTED_BYTES) {
            commit.await();
        }
        return new LiveEngine.Receipt() {
            @Override
            public void await() {
                commit.await();
            }

            @Override
            public boolean isDone() {
                return commit.isDone();
            }
        };
    }

    Stopwatch.Reading commitTimes() {
        return writes.commitTimes();
    }

    boolean isSettled() {
        return writes.isSettled();
    }

    /** Returns when all that it has taken is in the inbox, or has failed. */
    void settle() {
        writes.settle();
    }
}
