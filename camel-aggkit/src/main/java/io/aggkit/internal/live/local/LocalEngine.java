package io.aggkit.internal.live.local;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.exec.Daemons;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.GoneRows;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.identity.RejectedRowsInMemory;
import io.aggkit.internal.identity.RejectionLog;
import io.aggkit.internal.identity.RowIdentities;
import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.ClosedBy;
import io.aggkit.internal.live.ClosingRules;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.live.LiveStatus;
import io.aggkit.internal.live.UnseenColumns;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Journal;
import io.aggkit.internal.store.JournaledState;
import io.aggkit.internal.store.StoreException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A live aggregation in this process, on a journal or in memory alone. */
public final class LocalEngine implements LiveEngine {
    private static final Logger LOG = LoggerFactory.getLogger(LocalEngine.class);
    private static final long TICK_MILLIS = 20;
    private static final long TICKS_BETWEEN_RELOADS = 50;

    /** Few large groups fill memory as many small ones do. */
    private static final long ROWS_PER_WAITING_GROUP = 1000;

    private static final long MOST_UNCOMMITTED_BYTES = 4 << 20;
    private static final int MOST_ROWS_HELD = 256;

    private final String name;
    private final Pipeline pipeline;

    private final JournaledState<LiveState> journaled;
    private final RowIdentities identify;
    private final OutboxDelivery delivery;
    private final RejectionLog rejections;
    private final RejectedRows rejected;
    private final GoneRows gone;
    private final UnseenColumns unseen;
    private final ScheduledExecutorService ticker;
    private final boolean batches;
    private final int maxWaiting;
    private long rowsIn;
    private long duplicates;
    private long ticks;

    private final class Committed implements Receipt {
        private final JournaledState<LiveState>.Commit commit;
        /** The message as it was read, unless it is too large to hold. */
        private @Nullable List<Admission.Part> parts;

        private List<RejectedRow> conflicts = List.of();

        Committed(JournaledState<LiveState>.Commit commit, @Nullable List<Admission.Part> parts) {
            this.commit = commit;
            this.parts = parts;
        }

        @Override
        public void await() {
            commit.await();
        }

        @Override
        public boolean isDone() {
            return commit.isDone();
        }

        @Override
        public boolean canRepeat() {
            return parts != null;
        }

        @Override
        public Receipt again(@Nullable Receipt earlier) {
            List<Admission.Part> read = Objects.requireNonNull(parts);
            return settled(journaled.change(state -> {
                requireNotLost(earlier);
                return commit.isLost()
                        ? admit(state, read::forEach, read)
                        : commit.isDone() ? new Committed(journaled.latest(), List.of()) : new Committed(commit, read);
            }));
        }
    }

    /** A message has to wait until the group of this number is delivered. */
    private record Backlog(long number) {}

    /**
     * Loads what the store holds.
     *
     * @param pipeline of the plan's own {@link LivePlan#plan}
     * @param database null for {@code store=memory}
     * @throws StoreException if another process has the name, or its stored groups are damaged or of another definition
     */
    public LocalEngine(String name, LivePlan plan, Pipeline pipeline, @Nullable Database database, Clock clock) {
        this(name, plan, pipeline, database, clock, JournaledState.SnapshotRule.USUAL);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The ticks end with the ticker.
    public LocalEngine(
            String name,
            LivePlan plan,
            Pipeline pipeline,
            @Nullable Database database,
            Clock clock,
            JournaledState.SnapshotRule snapshots) {
        Definition definition = plan.plan().definition();
        ClosingRules rules = ClosingRules.of(plan);
        this.name = name;
        this.pipeline = pipeline;

        this.identify = new RowIdentities(plan);
        this.batches = definition.flag(Option.BATCH);
        this.maxWaiting = definition.number(Option.MAX_WAITING);
        this.rejections = new RejectionLog(name);
        this.rejected = database == null
                ? new RejectedRowsInMemory(maxWaiting, rejections)
                : new StoredRejectedRows(database, name, clock, rejections);
        this.gone = new GoneRows(name);
        this.unseen = new UnseenColumns(name);
        this.journaled = new JournaledState<>(
                database == null ? null : new Journal(database, StoredGroups.JOURNAL_PREFIX + name),
                () -> new LiveState(name, rules, clock, database != null),
                snapshots);
        this.delivery = new OutboxDelivery(name, journaled, plan.deliveryTimeout());
        try {
            journaled
                    .change(state -> {
                        if (state.isNew()) {
                            journaled.requestSnapshot();
                        }
                        return journaled.latest();
                    })
                    .await();
        } catch (RuntimeException e) {
            journaled.close();
            throw e;
        }
        ticker = Executors.newSingleThreadScheduledExecutor(Daemons.named("aggkit-tick-" + name));
        ticker.scheduleWithFixedDelay(this::tickQuietly, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public Receipt add(Body message, @Nullable Receipt earlier) {
        while (true) {
            Object outcome = journaled.change(state -> {
                requireNotLost(earlier);
                return isBacklogged(state.outbox) ? new Backlog(state.outbox.delivered()) : admit(state, message);
            });
            if (outcome instanceof Committed receipt) {
                return settled(receipt);
            }
            delivery.awaitDelivered(((Backlog) outcome).number + 1, "The message has to wait for room (maxWaiting)");
        }
    }

    private static void requireNotLost(@Nullable Receipt earlier) {
        if (earlier instanceof Committed before && before.commit.isLost()) {
            throw new EarlierRowLost();
        }
    }

    /** Waits where that cannot be left to the caller. */
    private Receipt settled(Committed receipt) {
        if (receipt.parts == null || !receipt.conflicts.isEmpty() || receipt.commit.bytes() > MOST_UNCOMMITTED_BYTES) {
            receipt.await();
        }
        if (!receipt.conflicts.isEmpty()) {
            rejected.keep(receipt.conflicts);
        }
        return receipt;
    }

    private boolean isBacklogged(Outbox outbox) {
        return (outbox.size() >= maxWaiting
                        || (outbox.size() > 1
                                && outbox.rowsWaiting() >= maxWaiting * ROWS_PER_WAITING_GROUP
                                && delivery.isRunning()))
                && !delivery.isCurrentThread();
    }

    private Committed admit(LiveState state, Body message) {
        List<Admission.Part> parts = new ArrayList<>(1);
        long[] rowsRead = {0};
        Committed receipt = admit(
                state,
                sink -> {
                    RowIdentities.OfMessage rows = identify.of(message.envelope(), state.mayKnowFormatOne());
                    pipeline.read(message, 0, ahead -> {
                        Batch input = ahead.input();
                        Admission.Part part = new Admission.Part(
                                ahead, rows.ids(input, row -> 0), row -> rows.contentOf(message, input, row));
                        rowsRead[0] += input.size();
                        if (rowsRead[0] <= MOST_ROWS_HELD) {
                            parts.add(part);
                        }
                        sink.accept(part);
                    });
                },
                parts);
        if (rowsRead[0] > MOST_ROWS_HELD) {
            receipt.parts = null;
        }
        return receipt;
    }

    private Committed admit(LiveState state, Consumer<Consumer<Admission.Part>> reader, List<Admission.Part> parts) {
        long now = state.now();
        closeDue(state, now);
        long closedBefore = state.outbox.closed();
        Admission admission = new Admission(state, now, journaled.isDurable(), batches);
        for (byte[] record : admission.admit(reader)) {
            state.record(journaled, record);
        }
        rowsIn += admission.rows;
        duplicates += admission.duplicates;
        if (admission.rows > 0) {
            unseen.afterRows(state.columns::unseen);
        }
        if (state.outbox.closed() > closedBefore) {
            delivery.wake();
        }
        // A duplicate waits too: its original may not be safe yet.
        Committed receipt = new Committed(journaled.latest(), parts);
        receipt.conflicts = admission.conflicts;
        return receipt;
    }

    @Override
    public RejectedRows rejected() {
        return rejected;
    }

    @Override
    public void endFile(FileVersion file, boolean succeeded) {
        record Ended(long goneRows, JournaledState<LiveState>.Commit commit) {}
        Ended ended = journaled.change(state -> {
            long now = state.now();
            if (!state.seen.files().isOpen(file)) {
                return new Ended(0, journaled.latest());
            }
            state.record(journaled, LiveState.record(RecordKind.FILE_ENDED, out -> {
                out.writeLong(now);
                file.write(out);
            }));
            return new Ended(state.seen.files().end(file), journaled.latest());
        });
        ended.commit.await();
        gone.add(file, succeeded ? ended.goneRows : 0);
    }

    @Override
    public List<FileVersion> openFiles() {
        return journaled.change(state -> state.seen.files().list());
    }

    private void closeDue(LiveState state, long now) {
        for (StoredKey key = state.groups.nextDue(now); key != null; key = state.groups.nextDue(now)) {
            state.record(journaled, state.close(key, state.groups.get(key).reasonAtDeadline()));
            delivery.wake();
        }
    }

    /** Closes the groups whose time has come, and commits what nobody waits for. It runs by itself, many times a second. */
    public void tick() {
        journaled
                .change(state -> {
                    closeDue(state, state.now());
                    return journaled.latest();
                })
                .await();
    }

    private void tickQuietly() {
        boolean wasDown = journaled.fault().isPresent();
        if (wasDown && ++ticks % TICKS_BETWEEN_RELOADS != 0) {
            return;
        }
        try {
            tick();
            if (wasDown) {
                delivery.wake();
            }
        } catch (RuntimeException | Error e) {
            if (!wasDown) {
                LOG.warn("The store of {} cannot be used, and is tried again: {}", name, e.getMessage());
            }
        }
    }

    @Override
    public void flush() {
        record Flushed(long closed, boolean delivered, JournaledState<LiveState>.Commit commit) {}
        Flushed flushed = journaled.change(state -> {
            closeDue(state, state.now());
            state.groups.keys().forEach(key -> state.record(journaled, state.close(key, ClosedBy.FLUSH)));
            state.groups.endMessage();
            return new Flushed(state.outbox.closed(), state.outbox.size() == 0, journaled.latest());
        });
        flushed.commit.await();
        delivery.wake();
        if (!flushed.delivered && !delivery.isCurrentThread()) {
            delivery.awaitDelivered(flushed.closed, "The flush waits for its groups");
            tick();
        }
    }

    @Override
    public void attach(Receiver receiver) {
        delivery.start(receiver);
    }

    @Override
    public void detach() {
        delivery.stop();
    }

    @Override
    public LiveStatus status() {
        String fault = journaled.fault().map(RuntimeException::getMessage).orElse(null);
        if (fault != null) {
            return new LiveStatus(rowsIn, duplicates, rejections.count(), 0, 0, 0, gone.count(), List.of(), fault);
        }
        return journaled.change(state -> {
            long now = state.now();
            return new LiveStatus(
                    rowsIn,
                    duplicates,
                    rejections.count(),
                    state.groups.size(),
                    now - state.groups.oldestBegan().orElse(now),
                    state.outbox.size(),
                    gone.count(),
                    unseen.of(state.columns.unseen()),
                    null);
        });
    }

    @Override
    public void close() {
        ticker.shutdown();
        delivery.stop();
        journaled.close();
    }
}
