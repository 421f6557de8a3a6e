package io.aggkit.internal.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.OpenFiles;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.SeenRows;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.live.Counters.Counter;
import io.aggkit.internal.operator.WindowSlots;
import io.aggkit.internal.plan.LayoutChange;
import io.aggkit.internal.plan.LiveIntake;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.StateLayout;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Expiry;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.state.StoredValue;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.value.Micros;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A live aggregation over a state store, whichever that is: it admits rows, knows duplicates, and closes groups. Each of
 * its changes counts wholly or not at all. For one thread at a time.
 */
public final class KeyedProcessor {
    static final BitSet NOTHING_LACKING = new BitSet(0);

    private static final byte[] COLUMNS = Space.META.key(3);

    private static final long MOST_MILLIS_BETWEEN_SWEEPS = Duration.ofHours(1).toMillis();
    private static final long LEAST_MILLIS_BETWEEN_SWEEPS = 1000;
    private static final int SWEEPS_PER_RETENTION = 16;

    public final Entries entries;
    public final Counters counters;
    public final SeenColumns columns;
    public final Lookups lookups = new Lookups(this);
    final LivePlan plan;
    final LiveIntake intake;
    final SeenRows seen;
    final Identities identities;
    final GroupTable groups;
    final ClosingRules rules;
    final Deadlines deadlines;
    final Grouping grouping;
    private final @Nullable LiveWindows windows;

    private final StateStore store;
    private final StoredLayouts layouts;

    private final Output output;
    private final SteadyTime time = new SteadyTime();
    private final boolean batches;
    private volatile long sweepAt = Long.MIN_VALUE;
    private long now;

    /** Takes the groups that close, as a part of the change. */
    public interface Output {
        void add(FinishedGroup group);

        /** Follows each change. */
        default void ended(boolean counts) {}
    }

    /** Call {@link #adopt} before any other change. */
    public KeyedProcessor(
            LivePlan plan, StateStore store, StateCache cache, BiFunction<Entries, Counters, Output> output) {
        this.plan = plan;
        this.store = store;
        this.rules = ClosingRules.of(plan);
        this.batches = plan.takesManyRows();
        this.entries = new Entries(store);
        this.counters = new Counters(entries);
        this.output = output.apply(entries, counters);
        this.layouts = new StoredLayouts(entries, plan.layout());
        this.deadlines = new Deadlines(rules, entries, counters);
        this.groups = new GroupTable(
                new StoredGroup.Context(rules, entries, layouts), counters, deadlines, cache, this::finish);
        this.identities = new Identities(entries, plan.idRetention());
        this.seen = new SeenRows(identities);
        this.intake = plan.newIntake(step -> new StoredPositions(entries, layouts, step));
        this.columns = plan.newSeenColumns();
        WindowSlots slots = plan.windows();

        this.windows = slots == null ? null : new LiveWindows(this, slots, cache);
        this.grouping = windows != null ? windows : new GroupPerKey(this);
        StoredValue seenColumns = entries.get(COLUMNS);
        if (seenColumns != null) {
            columns.add(seenColumns.decoder().readTexts());
        }
        at(counters.get(Counter.TIME));
    }

    public Output output() {
        return output;
    }

    void finish(FinishedGroup group) {
        output.add(detached(group));
    }

    /** A fold may go on changing the state of an open group, and may have made one that cannot be stored. */
    FinishedGroup detached(FinishedGroup group) {
        return plan.hasFolds() && (!isOnHeap() || group.closedBy() == ClosedBy.OPEN) ? group.storable() : group;
    }

    /** The layout of the last process that had the store. */
    public Optional<StateLayout> storedLayout() {
        return layouts.latest();
    }

    /** Why the plan cannot go on with the open groups, if it cannot. */
    public Optional<String> objection() {
        if (storedLayout().filter(StateLayout::keepsPartitions).isPresent()) {
            return counters.get(Counter.CLOSED) > 0 ? layouts.objection(Long.MIN_VALUE) : Optional.empty();
        }
        return deadlines.oldest().flatMap(oldest -> layouts.objection(Space.numberIn(oldest, 1)));
    }

    /** Has groups written in the plan's layout from now on. It must have no mismatch with that of open groups. */
    public void adopt() {
        change(() -> {
            if (storedLayout().flatMap(plan.layout()::mismatchWith).isPresent()) {
                EventTime.reset(entries, counters);
            }
            layouts.adopt(openGroups() > 0, counters.get(Counter.NEXT_SERIAL));
        });
        if (windows != null) {
            windows.time.start(now);
            windows.lookAhead();
        }
    }

    @Nullable
    Keys keysOf(Batch prepared) {
        return plan.keysOf(prepared, layouts.keyOrder);
    }

    List<String> storedKeyOrder() {
        return layouts.storedKeys();
    }

    /** Takes in how far the inputs have come. */
    public void note(Progress progress) {
        if (windows != null && !progress.isEmpty()) {
            long asOf = progress.asOf() == Progress.NO_TIME
                    ? Progress.NO_TIME
                    : Math.min(now, progress.asOf() + time.offset());
            change(() -> windows.time.note(progress, asOf, now));
        }
    }

    /** Null without windows, and while an input has had no row. */
    public @Nullable Instant eventTime() {
        return windows == null || windows.time.now() == Micros.NONE ? null : Micros.toInstant(windows.time.now());
    }

    /** When, by the clock, it needs a {@link Progress} that tells which inputs are quiet. Any thread may ask. */
    public long reportDueByClock() {
        return byClock(windows == null ? ClosingRules.NEVER : windows.reportAt);
    }

    /** No report closes a window before the clock shows this. */
    public long closingReportDueByClock() {
        return byClock(windows == null ? ClosingRules.NEVER : windows.closingReportDue());
    }

    private long byClock(long due) {
        return due == ClosingRules.NEVER ? due : due - time.offset();
    }

    private boolean hasDueWindows() {
        return windows != null && windows.hasDue;
    }

    private boolean takesTooMuch() {
        return groups.takesTooMuch() || (windows != null && windows.lines.takeTooMuch());
    }

    private void saveGroups(boolean mayDefer) {
        groups.save(mayDefer);
        if (windows != null) {
            windows.lines.save();
        }
    }

    /** Sets the time of the changes that follow, by a clock that may go back. */
    public void setClock(long clockMillis) {
        at(time.at(clockMillis));
    }

    /** Takes in a stored time. */
    void at(long millis) {
        time.hasPassed(millis);
        now = millis;
        identities.now = millis;
    }

    public long now() {
        return now;
    }

    /** Nothing is due before the clock shows this. Any thread may ask. */
    public long nextDueByClock() {
        long due = Math.min(deadlines.next, sweepAt);
        return due == Long.MIN_VALUE || hasDueWindows() || takesTooMuch() ? Long.MIN_VALUE : due - time.offset();
    }

    public long openGroups() {
        return counters.get(Counter.OPEN_GROUPS);
    }

    public OptionalLong oldestAge() {
        return deadlines.oldest().stream()
                .mapToLong(oldest -> now - Space.numberIn(oldest, 0))
                .findAny();
    }

    public boolean mayKnowFormatOne() {
        long last = counters.get(Counter.LAST_OF_FORMAT_ONE);
        return last != 0 && now - last < plan.idRetention();
    }

    public OpenFiles files() {
        return seen.files();
    }

    boolean isOnHeap() {
        return store.isHeap();
    }

    /** Runs the work as one change. */
    public void change(Runnable work) {
        change(work, false);
    }

    private void change(Runnable work, boolean mayDefer) {
        try {
            work.run();
            saveGroups(mayDefer);
            counters.save(now, !isOnHeap());
            entries.commit();
        } catch (RuntimeException | Error e) {
            entries.rollBack();
            counters.rollBack();
            seen.files().forgetCopies();
            deadlines.next = Long.MIN_VALUE;
            if (windows != null) {
                windows.lines.forget();
            }
            output.ended(false);
            List<StoredGroup> spoilt = groups.rollBack();
            if (!spoilt.isEmpty()) {
                change(() -> spoilt.forEach(group -> groups.spoil(group, e)));
            }
            throw e;
        }
        counters.commit();
        groups.commit();
        if (windows != null) {
            windows.lookAhead();
        }
        output.ended(true);
    }

    /** Call it between the parts of a change, so that a large one need not fit the heap. */
    void makeRoom() {
        saveGroups(false);
        entries.makeRoom();
    }

    /**
     * Takes a message wholly, or throws and changes nothing.
     *
     * @param reader passes each part of it on
     * @param keeper makes rejected rows safe: conflicts if they are more than the heap should hold, and all others
     */
    public Admission admit(Consumer<Consumer<Admission.Part>> reader, Consumer<List<RejectedRow>> keeper) {
        store.requireRoom();
        boolean isUndoable =
                !isOnHeap() || batches || plan.canRefuse() || rules.rejectRows() || openGroups() >= plan.maxGroups();
        if (isUndoable && groups.hasUnsavedRows()) {
            change(groups::saveAll);
        }
        Admission admission = new Admission(this, isUndoable, keeper);
        Set<String> firstSeen = new HashSet<>();
        change(
                () -> {
                    reader.accept(admission::add);
                    firstSeen.addAll(admission.requireColumns());
                    storeColumns(firstSeen);
                    admission.keepRefused();
                },
                !isUndoable);
        columns.add(firstSeen);
        return admission;
    }

    /** See {@link SafeRows}. */
    void addSafe(Batch input) {
        change(
                () -> grouping.add(intake.prepareUnchecked(input), NOTHING_LACKING, (row, reason, problem) -> {
                    throw new IllegalStateException(problem);
                }),
                true);
    }

    void storeColumns(Collection<String> firstSeen) {
        if (!firstSeen.isEmpty()) {
            entries.put(
                    COLUMNS,
                    out -> out.writeAll(
                            Stream.concat(columns.seen().stream(), firstSeen.stream())
                                    .toList(),
                            out::writeText));
        }
    }

    /**
     * Takes rows whose sender has long been answered, so that each counts or is rejected by itself.
     *
     * @param place names the record that they came in, the same each time that it comes
     */
    public Taken take(SentRows sent, LayoutChange change, String place) {
        Taken taken = new Taken();
        int rows = sent.batch().size();
        if (!take(sent, RowSets.all(rows), change, taken, place)) {
            for (int row = 0; row < rows; row++) {
                take(sent, new int[] {row}, change, taken, place);
            }
        }
        return taken;
    }

    /** What came of some {@link SentRows}. */
    public static final class Taken {
        public final List<RejectedRow> rejected = new ArrayList<>(0);
        public long rows;
        public long duplicates;
        public long filtered;
    }

    /** Gives false where several rows fail together. */
    private boolean take(SentRows sent, int[] rows, LayoutChange change, Taken taken, String place) {
        Admission admission = new Admission(this, true, conflicts -> {});
        try {
            change.requireNoMismatch();
            Set<String> firstSeen = sent.shown().isEmpty() ? Set.of() : columns.firstSeenOf(sent.shown());
            change(() -> {
                admission.add(sent, rows, change, place);
                storeColumns(firstSeen);
            });
            columns.add(firstSeen);
        } catch (StoreException e) {
            throw e;
        } catch (AggkitException e) {
            if (rows.length == 1) {
                taken.rejected.add(new RejectedRow(
                        SentRows.idAt(place, rows[0]),
                        e instanceof TooManyGroups ? RejectedRow.Reason.MAX_GROUPS : RejectedRow.Reason.INVALID,
                        place + e.getMessage(),
                        sent.contentOf(rows[0])));
            }
            return rows.length == 1;
        }
        taken.rejected.addAll(admission.conflicts);
        taken.rejected.addAll(admission.refused);
        taken.rows += admission.rows;
        taken.duplicates += admission.duplicates;
        taken.filtered += admission.filtered;
        return true;
    }

    void addPrepared(Batch rows, BitSet lacking, Grouping.Refusals refusals) {
        grouping.add(rows, lacking, refusals);
    }

    void noteGaps(BitSet aggregates) {
        layouts.noteGaps(aggregates, counters.get(Counter.NEXT_SERIAL));
    }

    /** Notes that a file has succeeded or was moved away, and gives the number of its rows that are gone. */
    public long endFile(FileVersion file) {
        long[] gone = {0};
        change(() -> gone[0] = seen.files().end(file));
        return gone[0];
    }

    /** Makes all open groups due. */
    public void beginFlush() {
        if (openGroups() > 0) {
            change(() -> counters.set(Counter.FLUSH_BEFORE, counters.get(Counter.NEXT_SERIAL)));
            deadlines.next = Long.MIN_VALUE;
        }
    }

    public boolean isFlushing() {
        return deadlines
                .oldest()
                .filter(oldest -> Space.numberIn(oldest, 1) < counters.get(Counter.FLUSH_BEFORE))
                .isPresent();
    }

    /** Closes some of the groups that are due, and tells whether more may be. */
    public boolean closeDue() {
        if (windows != null && windows.hasDue) {
            change(windows::closeDue);
        }
        if (!hasDueWindows() && deadlines.next <= now) {
            change(() -> deadlines.closeDue(groups, grouping, now));
        }
        return hasDueWindows() || deadlines.next <= now;
    }

    /** Lets go of what has expired, and of room that other names need. */
    public void tidy() {
        if (takesTooMuch()) {
            change(() -> {});
        }
        if (now >= sweepAt) {
            sweep();
        }
    }

    public void sweep() {
        boolean hasMore = store.sweep(new Expiry(now - plan.idRetention(), layouts.generation));
        long pause = Math.min(
                MOST_MILLIS_BETWEEN_SWEEPS, plan.idRetention() / SWEEPS_PER_RETENTION + LEAST_MILLIS_BETWEEN_SWEEPS);
        sweepAt = hasMore ? now : now + pause;
    }

    /** Gives back its room in the cache. */
    public void release() {
        groups.release();
        if (windows != null) {
            windows.lines.forget();
        }
    }
}
