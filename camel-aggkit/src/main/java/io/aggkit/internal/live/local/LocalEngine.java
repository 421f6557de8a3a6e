package io.aggkit.internal.live.local;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.exec.Background;
import io.aggkit.internal.exec.Stopwatch;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.GoneRows;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.identity.RejectedRowsInMemory;
import io.aggkit.internal.identity.RejectionLog;
import io.aggkit.internal.identity.RowIdentities;
import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.Admission;
import io.aggkit.internal.live.Answer;
import io.aggkit.internal.live.ClosingRules;
import io.aggkit.internal.live.GroupKey;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.live.LiveStatus;
import io.aggkit.internal.live.MessageTimes;
import io.aggkit.internal.live.Progress;
import io.aggkit.internal.live.Question;
import io.aggkit.internal.live.SafeRows;
import io.aggkit.internal.live.UnseenColumns;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.GroupCommits;
import io.aggkit.internal.store.NameTaken;
import io.aggkit.internal.store.StoredName;
import io.aggkit.internal.store.pages.JournaledState;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A live aggregation in this process, on a database or on the heap alone. */
public final class LocalEngine implements LiveEngine {
    private static final Logger LOG = LoggerFactory.getLogger(LocalEngine.class);
    private static final long TICK_MILLIS = 20;
    private static final long NANOS_BETWEEN_RELOADS = TimeUnit.SECONDS.toNanos(1);

    /** Few large groups fill memory as many small ones do. */
    private static final long ROWS_PER_WAITING_GROUP = 1000;

    private static final long MOST_UNCOMMITTED_BYTES = 4 << 20;
    private static final int MOST_ROWS_HELD = 256;

    private final String name;
    private final LivePlan plan;
    private final Pipeline pipeline;
    private final Clock clock;
    private final StateCache cache;
    private final @Nullable StoredName stored;
    private final JournaledState<LiveState> journaled;
    private final RowIdentities identify;
    private final OutboxDelivery delivery;
    private final RejectionLog rejections;
    private final RejectedRows rejected;
    private final GoneRows gone;
    private final UnseenColumns unseen;
    private final int maxWaiting;
    /** Those of the millisecond in which a message was last admitted. Null with a store, where each row waits for its commit. */
    private final @Nullable SafeRows safeRows;

    private boolean takesSafeRows;
    private long admittedAt;
    private volatile boolean hasSafeRows;
    private volatile @Nullable Future<?> ticker;
    private volatile long reloadAt;
    private volatile long lastReading = Long.MIN_VALUE;
    private long rowsIn;
    private long duplicates;
    private final LongAdder filtered = new LongAdder();

    private final class Committed implements Receipt {
        private final GroupCommits.Commit commit;

        /** The message as it was read, unless it is too large to hold. */
        private @Nullable List<Admission.Part> parts;

        private List<RejectedRow> conflicts = List.of();
        private boolean mayWait = true;
        private MessageTimes times = MessageTimes.NONE;

        Committed(GroupCommits.Commit commit, @Nullable List<Admission.Part> parts) {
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
            return settled(change(state -> {
                requireNotLost(earlier);
                if (commit.hasFailed(GroupCommits.Outcome.LOST)) {
                    return admit(state, read::forEach, read, times);
                }
                // Where another replica has had the name since, nothing shows what came of the commit. It stays a
                // failure.
                return commit.hasFailed(GroupCommits.Outcome.LANDED)
                        ? new Committed(journaled.latest(), List.of())
                        : new Committed(commit, read);
            }));
        }
    }

    /** A message has to wait until the group of this number is delivered. */
    private record Backlog(long number) {}

    /**
     * Call {@link #start} next.
     *
     * @param pipeline of the plan's own {@link LivePlan#plan}
     * @param database null for {@code store=memory}
     */
    public LocalEngine(
            String name, LivePlan plan, Pipeline pipeline, @Nullable Database database, Clock clock, StateCache cache) {
        this.name = name;
        this.plan = plan;
        this.pipeline = pipeline;
        this.clock = clock;
        this.cache = cache;
        this.identify = new RowIdentities(plan);
        this.maxWaiting = plan.plan().definition().number(Option.MAX_WAITING);
        this.rejections = new RejectionLog(name);
        this.rejected = database == null
                ? new RejectedRowsInMemory(maxWaiting, rejections)
                : new StoredRejectedRows(database, name, clock, rejections);
        this.gone = new GoneRows(name);
        this.unseen = new UnseenColumns(name);
        this.safeRows = database == null ? SafeRows.of(plan) : null;
        this.stored = database == null ? null : new StoredName(database, LiveState.PREFIX + name);
        this.journaled = new JournaledState<>(stored, cache, this::load);
        this.delivery = new OutboxDelivery(name, journaled, plan.deliveryTimeout());
    }

    /**
     * Loads what the store holds. After a failure, the engine is closed.
     *
     * @param whenTaken runs if another process has the name, which this one then takes once it is free
     * @throws StoreException if the stored groups are damaged, or of a definition that this one cannot go on from
     */
    public LocalEngine start(Consumer<NameTaken> whenTaken) {
        try {
            try {
                change(state -> journaled.latest()).await();
            } catch (NameTaken e) {
                whenTaken.accept(e);
            }
        } catch (RuntimeException e) {
            journaled.close();
            throw e;
        }
        reloadAt = System.nanoTime() + (isLoaded() ? NANOS_BETWEEN_RELOADS : 0);
        ticker = Background.whenever(TICK_MILLIS, this::needsTick, this::tickQuietly);
        return this;
    }

    /** @throws NameTaken if another process has the name */
    public LocalEngine start() {
        return start(taken -> {
            throw taken;
        });
    }

    private LiveState load(StateStore store, @Nullable Consumer<Consumer<Decoder>> formatOne) {
        LiveState state = LiveState.read(name, plan, store, cache, formatOne);
        state.requireFit(
                name,
                plan,
                ticker == null,
                () -> stored != null
                        && stored.journal().part(BlockTable.Part.INBOX).last() >= 0);
        state.processor.setClock(clock.millis());
        state.processor.adopt();
        state.processor.sweep();
        if (state.outbox.size() > 0) {
            delivery.wake();
        }
        return state;
    }

    /** Works on the state, alone and at the clock's time. */
    private <T> T change(Function<LiveState, T> work) {
        return journaled.change(state -> {
            long closedBefore = state.outbox.closed();
            try {
                takesSafeRows = false;
                if (safeRows != null && hasSafeRows) {
                    count(state, safeRows.moveTo(state.processor), 0, 0);
                    hasSafeRows = false;
                }
                setClock(state);
                return work.apply(state);
            } finally {
                if (state.outbox.closed() > closedBefore) {
                    delivery.wake();
                }
            }
        });
    }

    private void setClock(LiveState state) {
        long before = lastReading;
        long reading = clock.millis();
        if (reading < before) {
            // The clock was set back, and time goes on from where it stood.
            state.processor.setClock(before);
        }
        state.processor.setClock(reading);
        lastReading = reading;
    }

    /** False while another process has the name. */
    @Override
    public boolean isOwner() {
        return journaled.fault().filter(NameTaken.class::isInstance).isEmpty();
    }

    /** Whether it has the name, and can work. */
    public boolean isLoaded() {
        return journaled.loaded() != null;
    }

    /** As {@link #isOwner}, but it finds out if the store has failed since that was last known. */
    public boolean provesOwner() {
        try {
            return isOwner() && (isLoaded() || journaled.change(state -> true));
        } catch (NameTaken e) {
            return false;
        }
    }

    @Override
    public Receipt add(Body message, @Nullable Receipt earlier, MessageTimes times) {
        if (safeRows != null && journaled.change(state -> addSafe(message, safeRows, state))) {
            return Receipt.SAFE;
        }
        while (true) {
            Object outcome = change(state -> {
                requireNotLost(earlier);
                return isBacklogged(state.outbox)
                        ? new Backlog(state.outbox.delivered())
                        : admit(state, message, times);
            });
            if (outcome instanceof Committed receipt) {
                return settled(receipt);
            }
            delivery.awaitDelivered(((Backlog) outcome).number + 1, "The message has to wait for room (maxWaiting)");
        }
    }

    private boolean addSafe(Body message, SafeRows rows, LiveState state) {
        boolean isTaken = takesSafeRows
                && clock.millis() == admittedAt
                && !isBacklogged(state.outbox)
                && rows.add(message, state.processor);
        if (isTaken && !hasSafeRows) {
            hasSafeRows = true;
        }
        return isTaken;
    }

    private static void requireNotLost(@Nullable Receipt earlier) {
        if (earlier != null
                && earlier.original() instanceof Committed before
                && before.commit.hasFailed(GroupCommits.Outcome.LOST)) {
            throw new EarlierRowLost();
        }
    }

    /** Waits where that cannot be left to the caller. */
    private Receipt settled(Committed receipt) {
        if (receipt.parts == null || !receipt.conflicts.isEmpty() || !receipt.mayWait) {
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

    private Committed admit(LiveState state, Body message, MessageTimes times) {
        List<Admission.Part> parts = new ArrayList<>(1);
        long[] rowsRead = {0};
        Committed receipt = admit(
                state,
                sink -> {
                    RowIdentities.OfMessage rows = identify.of(message.envelope(), state.processor.mayKnowFormatOne());
                    pipeline.read(message, 0, plan.unnesting(message.envelope(), ahead -> {
                        Batch input = ahead.input();
                        Admission.Part part = new Admission.Part(
                                ahead, rows.ids(input, row -> 0), row -> rows.contentOf(message, input, row));
                        rowsRead[0] += input.size();
                        if (rowsRead[0] <= MOST_ROWS_HELD) {
                            parts.add(part);
                        }
                        sink.accept(part);
                        times.see(ahead);
                    }));
                },
                parts,
                times);
        if (rowsRead[0] > MOST_ROWS_HELD) {
            receipt.parts = null;
        }
        return receipt;
    }

    private Committed admit(
            LiveState state,
            Consumer<Consumer<Admission.Part>> reader,
            List<Admission.Part> parts,
            MessageTimes times) {
        state.processor.closeDue();
        Admission admission = state.processor.admit(reader, rejected::keep);
        count(state, admission.rows, admission.duplicates, admission.filtered);
        takesSafeRows = safeRows != null && state.processor.columns.hasSeenAll();
        admittedAt = lastReading;
        Progress progress = times.after();
        if (!progress.isEmpty()) {
            // The input was not quiet while its message was read.
            setClock(state);
            state.processor.note(progress);
        }
        // A duplicate waits too: its original may not be safe yet.
        Committed receipt = new Committed(journaled.latest(), parts);
        receipt.conflicts = admission.conflicts;
        receipt.times = times;
        receipt.mayWait = journaled.gatheredBytes() < Math.min(MOST_UNCOMMITTED_BYTES, cache.changed.bytes);
        return receipt;
    }

    private void count(LiveState state, long rows, long repeats, long leftOut) {
        filtered.add(leftOut);
        rowsIn += rows;
        duplicates += repeats;
        if (rows > 0) {
            unseen.afterRows(state.processor.columns::unseen);
        }
    }

    /**
     * Takes the first blocks of the inbox, which go with the commit of their rows.
     *
     * @param mayLeave whether they may stay while too many groups wait
     * @return the number of the last, or -1 if it took none
     */
    public long takeFromInbox(Inbox inbox, boolean mayLeave) {
        record Took(long last, GroupCommits.Commit commit) {}
        Took took = change(state -> {
            long last = -1;
            if (!mayLeave || !isBacklogged(state.outbox)) {
                state.processor.closeDue();
                last = inbox.take(
                        state.processor,
                        journaled::takeFromInbox,
                        rejected,
                        gone,
                        taken -> count(state, taken.rows, taken.duplicates, taken.filtered));
            }
            return new Took(last, journaled.latest());
        });
        took.commit.await();
        return took.last;
    }

    @Override
    public RejectedRows rejected() {
        return rejected;
    }

    @Override
    public void endFile(FileVersion file, boolean succeeded) {
        change(state -> {
                    long rows = state.processor.endFile(file);
                    gone.add(file, succeeded ? rows : 0);
                    return journaled.latest();
                })
                .await();
    }

    @Override
    public List<FileVersion> openFiles() {
        return change(state -> state.processor.files().list());
    }

    private boolean needsTick() {
        LiveState state = journaled.loaded();
        if (state == null) {
            return System.nanoTime() - reloadAt >= 0;
        }
        // A store that fails next shows as down for a while, though it could be read again at once.
        reloadAt = System.nanoTime() + NANOS_BETWEEN_RELOADS;
        long before = lastReading;
        long reading = clock.millis();
        lastReading = Math.max(before, reading);
        return reading < before
                || hasSafeRows
                || journaled.needsUpkeep()
                || state.processor.nextDueByClock() <= reading;
    }

    /** Closes the groups whose time has come, and commits what nobody waits for. It runs by itself when that is needed. */
    public void tick() {
        closeDue(false);
    }

    private void closeDue(boolean mayWait) {
        for (boolean more = true; more; ) {
            long[] backlog = {-1};
            more = change(state -> {
                state.processor.tidy();
                // On the heap, groups that wait take as much room as open ones, and those may have filled it.
                backlog[0] = mayWait && stored == null && isBacklogged(state.outbox) && delivery.isRunning()
                        ? state.outbox.delivered()
                        : -1;
                return backlog[0] >= 0 || state.processor.closeDue();
            });
            journaled.keepUp();
            if (backlog[0] >= 0) {
                delivery.awaitDelivered(backlog[0] + 1, "The flush waits for its groups");
            }
        }
    }

    private void tickQuietly() {
        boolean wasDown = journaled.fault().isPresent();
        boolean wasOwner = isOwner();
        try {
            tick();
            if (wasDown) {
                delivery.wake();
            }
            if (!wasOwner) {
                LOG.info("This process has taken {} over", name);
            }
        } catch (RuntimeException | Error e) {
            reloadAt = System.nanoTime() + NANOS_BETWEEN_RELOADS;
            if (!wasDown && !journaled.isClosed()) {
                LOG.warn("The store of {} cannot be used, and is tried again: {}", name, e.getMessage());
            }
        }
    }

    @Override
    public void flush() {
        change(state -> {
            state.processor.beginFlush();
            return true;
        });
        closeDue(true);
        awaitDelivery();
    }

    @Override
    public void flush(GroupKey key) {
        change(state -> {
            state.processor.closeDue();
            state.processor.lookups.flush(key);
            return true;
        });
        awaitDelivery();
    }

    @Override
    public Answer ask(Question question) {
        if (question.key() != null || question.serial() == 0) {
            tick();
        }
        record Seen(Answer answer, GroupCommits.Commit commit) {}
        Seen seen = change(state -> new Seen(state.processor.lookups.answer(question), journaled.latest()));
        // It shows no row that a crash could still undo.
        seen.commit.await();
        return seen.answer;
    }

    @Override
    public void report(Progress progress) {
        change(state -> {
            state.processor.note(progress);
            return true;
        });
        tick();
    }

    @Override
    public long reportDue() {
        LiveState state = journaled.loaded();
        return state == null ? ClosingRules.NEVER : state.processor.reportDueByClock();
    }

    /** Returns once the groups that have closed so far are delivered. */
    public void awaitDelivery() {
        long closed = change(state -> state.outbox.size() == 0 ? 0 : state.outbox.closed());
        if (closed > 0 && !delivery.isCurrentThread()) {
            delivery.awaitDelivered(closed, "The call waits for the closed groups");
        }
        journaled.keepUp();
    }

    @Override
    public void attach(Receiver receiver) {
        delivery.start(receiver);
        if (isLoaded() && change(state -> state.outbox.size() > 0)) {
            delivery.wake();
        }
    }

    @Override
    public void detach() {
        delivery.stop();
    }

    @Override
    public LiveStatus status() {
        if (journaled.fault().isPresent()) {
            String fault = journaled
                    .fault()
                    .filter(any -> isOwner())
                    .map(RuntimeException::getMessage)
                    .orElse(null);
            return new LiveStatus(
                    rowsIn,
                    duplicates,
                    rejections.count(),
                    0,
                    0,
                    0,
                    gone.count(),
                    rejections.late(),
                    null,
                    List.of(),
                    fault);
        }
        return change(state -> new LiveStatus(
                rowsIn,
                duplicates,
                rejections.count(),
                state.processor.openGroups(),
                state.processor.oldestAge().orElse(0),
                state.outbox.size(),
                gone.count(),
                rejections.late(),
                state.processor.eventTime(),
                unseen.of(state.processor.columns.unseen()),
                null));
    }

    @Override
    public long filteredRows() {
        return filtered.sum();
    }

    @Override
    public Stopwatch.Reading commitTimes() {
        return journaled.commitTimes();
    }

    /** Nothing is due before the clock shows this. */
    public long nextDue() {
        return change(state -> state.processor.nextDueByClock());
    }

    public long closingReportDue() {
        return change(state -> state.processor.closingReportDueByClock());
    }

    @Override
    public void close() {
        Future<?> ticks = ticker;
        if (ticks != null) {
            ticks.cancel(false);
        }
        delivery.stop();
        journaled.close();
    }
}
