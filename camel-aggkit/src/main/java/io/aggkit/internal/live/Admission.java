package io.aggkit.internal.live;

import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.Verdict;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LayoutChange;
import io.aggkit.internal.stage.InputBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the rows of one message into the groups, as one change. */
public final class Admission {
    private static final int MOST_REJECTED_HELD = 1000;
    private static final int ROWS_BETWEEN_ROOM = 1024;

    /** The rows that are known with other values, and have not been passed on. */
    public final List<RejectedRow> conflicts = new ArrayList<>(0);

    /** The rows that are late, early or closed, and have not been passed on. Their identities are known from now on. */
    final List<RejectedRow> refused = new ArrayList<>(0);

    public long rows;
    public long duplicates;
    public long filtered;

    private final KeyedProcessor state;
    private final SeenColumns.Check columns;
    private final long openBefore;
    private final boolean isUndoable;
    private final Consumer<List<RejectedRow>> keeper;
    private long rowsSinceRoom;

    /** The row before, if it was an item of {@code unnest} that is known with other values. */
    private @Nullable RowId lastConflict;

    /** Some rows of a message as they were read, with their ids. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Part(InputBatch ahead, @Nullable RowId[] ids, IntFunction<RejectedRow.Content> contents) {}

    /** @param isUndoable false if a group may not be changed before the message is sure to be taken */
    Admission(KeyedProcessor state, boolean isUndoable, Consumer<List<RejectedRow>> keeper) {
        this.state = state;
        this.columns = state.columns.newCheck();
        this.openBefore = state.openGroups();
        this.isUndoable = isUndoable;
        this.keeper = keeper;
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
            filtered += fresh.length - prepared.size();
            if (!isUndoable) {
                requireColumns();
            }
            addPrepared(
                    state.isOnHeap() ? prepared : StoredBatches.readable(prepared),
                    KeyedProcessor.NOTHING_LACKING,
                    input,
                    (row, reason, problem) -> refuse(
                            part.ids[row],
                            () -> UUID.randomUUID().toString(),
                            reason,
                            problem,
                            part.contents.apply(row)));
        }
        if (conflicts.size() + refused.size() >= MOST_REJECTED_HELD && !state.isOnHeap()) {
            refused.addAll(conflicts);
            conflicts.clear();
            keepRefused();
        }
    }

    /** It comes before the commit, after which the rows would be duplicates if they came again. */
    void keepRefused() {
        if (!refused.isEmpty()) {
            keeper.accept(refused);
            refused.clear();
        }
    }

    private void refuse(
            @Nullable RowId id,
            Supplier<String> otherId,
            RejectedRow.Reason reason,
            String problem,
            RejectedRow.Content content) {
        refused.add(new RejectedRow(id != null ? id.uniqueId().toString() : otherId.get(), reason, problem, content));
    }

    /** Adds those of the rows that have these places. */
    void add(SentRows sent, int[] places, LayoutChange change, String record) {
        List<@Nullable RowId> ids = new ArrayList<>();
        IntStream.of(places).forEach(place -> ids.add(sent.ids().get(place)));
        int[] fresh = withoutRepeats(ids, row -> sent.formatOne().get(places[row]), row -> sent.contentOf(places[row]));
        Arrays.setAll(fresh, row -> places[fresh[row]]);
        if (fresh.length > 0) {
            rows += fresh.length;
            Batch batch = fresh.length == sent.batch().size()
                    ? sent.batch()
                    : sent.batch().select(fresh);
            Batch prepared = change.fromInputRows
                    ? state.intake.prepareUnchecked(change.inputRows(batch))
                    : state.intake.skipPositions(change.preparedRows(batch));
            filtered += fresh.length - prepared.size();
            addPrepared(
                    prepared,
                    change.added,
                    sent.batch(),
                    (row, reason, problem) -> refuse(
                            sent.ids().get(row),
                            () -> SentRows.idAt(record, row),
                            reason,
                            record + problem,
                            sent.contentOf(row)));
            state.noteGaps(change.added);
        }
    }

    /** @param refusals knows a row by its place in the input */
    private void addPrepared(Batch prepared, BitSet lacking, Batch input, Grouping.Refusals refusals) {
        int[] inInput = {0};
        state.addPrepared(prepared, lacking, (row, reason, problem) -> {
            while (input.origin().row(inInput[0]) != prepared.origin().row(row)) {
                inInput[0]++;
            }
            refusals.refuse(inInput[0], reason, problem);
        });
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
            Verdict verdict = id == null
                    ? admit(formatOne.apply(row))
                    : followsConflict(id) ? Verdict.CONFLICT : state.seen.admit(id);
            lastConflict = verdict == Verdict.CONFLICT && state.plan.unnests() ? id : null;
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

    /** A changed row may have more items than it had, and none of them is new. */
    private boolean followsConflict(RowId id) {
        return lastConflict != null
                && (id.sibling() == null
                        ? !state.plan.plan().definition().flag(Option.BATCH)
                        : id.identity().equals(lastConflict.identity()));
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
