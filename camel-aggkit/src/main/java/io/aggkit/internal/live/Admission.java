package io.aggkit.internal.live;

import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.Verdict;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.plan.LayoutChange;
import io.aggkit.internal.stage.InputBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the rows of one message into the groups, as one change. */
public final class Admission {
    private static final int MOST_CONFLICTS_HELD = 1000;
    private static final int ROWS_BETWEEN_ROOM = 1024;

    /** The rows that are known with other values, and have not been passed on. */
    public final List<RejectedRow> conflicts = new ArrayList<>(0);

    public long rows;
    public long duplicates;

    private final KeyedProcessor state;
    private final SeenColumns.Check columns;
    private final long openBefore;
    private final boolean isUndoable;
    private final Consumer<List<RejectedRow>> manyConflicts;
    private long rowsSinceRoom;

    /** Some rows of a message as they were read, with their ids. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Part(InputBatch ahead, @Nullable RowId[] ids, IntFunction<RejectedRow.Content> contents) {}

    /** @param isUndoable false if a group may not be changed before the message is sure to be taken */
    Admission(KeyedProcessor state, boolean isUndoable, Consumer<List<RejectedRow>> manyConflicts) {
        this.state = state;
        this.columns = state.columns.newCheck();
        this.openBefore = state.openGroups();
        this.isUndoable = isUndoable;
        this.manyConflicts = manyConflicts;
        state.intake.beginMessage();
    }

    void add(Part part) {
        if (rowsSinceRoom >= ROWS_BETWEEN_ROOM) {
            state.makeRoom();
            rowsSinceRoom = 0;
        }
        Batch input = part.ahead.input();
        rowsSinceRoom += input.size();
        columns.add(input);
        int[] fresh = withoutRepeats(Arrays.asList(part.ids), row -> null, part.contents);
        if (fresh.length > 0) {
            rows += fresh.length;
            Batch prepared = state.intake.prepare(
                    fresh.length == input.size() ? part.ahead : new InputBatch(input.select(fresh), null));
            if (!isUndoable) {
                requireColumns();
            }
            addPrepared(state.isOnHeap() ? prepared : StoredBatches.readable(prepared), KeyedProcessor.NOTHING_LACKING);
        }
        if (conflicts.size() >= MOST_CONFLICTS_HELD && !state.isOnHeap()) {
            manyConflicts.accept(conflicts);
            conflicts.clear();
        }
    }

    /** Adds those of the rows that have these places. */
    void add(SentRows sent, int[] places, LayoutChange change) {
        List<@Nullable RowId> ids = new ArrayList<>();
        IntStream.of(places).forEach(place -> ids.add(sent.ids().get(place)));
        int[] fresh = withoutRepeats(ids, row -> sent.formatOne().get(places[row]), row -> sent.contentOf(places[row]));
        Arrays.setAll(fresh, row -> places[fresh[row]]);
        if (fresh.length > 0) {
            rows += fresh.length;
            Batch batch = fresh.length == sent.batch().size()
                    ? sent.batch()
                    : sent.batch().select(fresh);
            addPrepared(
                    change.fromInputRows
                            ? state.intake.prepareUnchecked(change.inputRows(batch))
                            : state.intake.skipPositions(change.preparedRows(batch)),
                    change.added);
            state.noteGaps(change.added);
        }
    }

    private void addPrepared(Batch prepared, BitSet lacking) {
        state.addPrepared(prepared, lacking);
        int most = state.plan.maxGroups();
        if (state.openGroups() > most && state.openGroups() > openBefore) {
            throw new TooManyGroups(most);
        }
    }

    /** Gives the columns that no earlier message has had. */
    Set<String> requireColumns() {
        state.intake.requireKey();
        columns.requireFit();
        return columns.firstSeen();
    }

    private int[] withoutRepeats(
            List<@Nullable RowId> ids,
            IntFunction<@Nullable Identity> formatOne,
            IntFunction<RejectedRow.Content> contents) {
        if (ids.size() > 1) {
            state.entries.fetch(() -> ids.stream()
                    .flatMap(id -> id == null
                            ? Stream.empty()
                            : Stream.of(id.identity().withoutPlace()))
                    .distinct()
                    .map(Identities::keyOf)
                    .toList());
        }
        int[] fresh = new int[ids.size()];
        int count = 0;
        for (int row = 0; row < fresh.length; row++) {
            RowId id = ids.get(row);
            Verdict verdict = id != null ? state.seen.admit(id) : admit(formatOne.apply(row));
            if (verdict.counts()) {
                fresh[count++] = row;
            } else if (id != null && verdict == Verdict.CONFLICT) {
                conflicts.add(RejectedRow.conflict(id, contents.apply(row)));
            } else {
                duplicates++;
            }
        }
        return count == fresh.length ? fresh : Arrays.copyOf(fresh, count);
    }

    private Verdict admit(@Nullable Identity formatOne) {
        if (formatOne != null && state.seen.knowsFromFormatOne(formatOne)) {
            return Verdict.DUPLICATE;
        }
        if (formatOne != null) {
            state.seen.rememberFromFormatOne(formatOne);
        }
        return Verdict.NEW;
    }
}
