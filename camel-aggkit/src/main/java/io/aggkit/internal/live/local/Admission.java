package io.aggkit.internal.live.local;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.RowIds;
import io.aggkit.internal.identity.Verdict;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.stage.InputBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Takes one message into the state: wholly, or not at all. */
final class Admission {
    private final LiveState state;
    private final long now;
    private final boolean durable;
    private final boolean undoable;
    private final int openBefore;
    private final SeenColumns.Check columns;
    private final List<FinishedGroup> finished = new ArrayList<>();
    private final Consumer<FinishedGroup> finish = finished::add;
    private final List<byte[]> records = new ArrayList<>();
    private boolean claimed;

    final List<RejectedRow> conflicts = new ArrayList<>();
    long rows;
    long duplicates;

    /** Some rows of the message, with their ids. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Part(InputBatch ahead, @Nullable RowId[] ids, IntFunction<RejectedRow.Content> contents) {}

    Admission(LiveState state, long now, boolean durable, boolean batch) {
        this.state = state;
        this.now = now;
        this.durable = durable;
        this.undoable = batch || state.rules.plan().canRefuse() || state.groups.isFull();
        this.openBefore = state.groups.size();
        this.columns = state.columns.newCheck();
    }

    /**
     * Gives the records that store the message.
     *
     * @param reader passes each part of it on
     */
    List<byte[]> admit(Consumer<Consumer<Part>> reader) {
        state.intake.beginMessage();
        state.identities.beginMessage();
        try {
            reader.accept(this::add);
            requireColumns();
            if (durable && state.intake.keepsPositions() && rows > 0) {
                byte[] positions = LiveState.record(RecordKind.POSITIONS, state.intake::writeChange);
                state.rules.plan().newIntake().read(afterKind(positions));
                records.add(positions);
            }
            if (durable && !columns.firstSeen().isEmpty()) {
                records.add(LiveState.columnsRecord(columns.firstSeen()));
            }
        } catch (RuntimeException | Error e) {
            records.clear();
            state.identities.undoMessage();
            if (claimed) {
                state.seen.files().forgetCopies();
            }
            state.groups.undoMessage();
            state.intake.undoMessage();
            throw e;
        }
        state.identities.endMessage();
        state.groups.endMessage();
        state.columns.add(columns.firstSeen());
        finished.forEach(state::finish);
        return records;
    }

    private void requireColumns() {
        state.intake.requireKey();
        columns.requireFit();
    }

    private static Decoder afterKind(byte[] record) {
        Decoder in = new Decoder(record);
        RecordKind.read(in);
        return in;
    }

    private void add(Part part) {
        columns.add(part.ahead.input());
        List<RowId> news = new ArrayList<>(0);
        InputBatch fresh = withoutRepeats(part, news);
        if (fresh.input().size() == 0 && news.isEmpty()) {
            return;
        }
        rows += fresh.input().size();
        Batch prepared = fresh.input().size() == 0 ? fresh.input() : state.intake.prepare(fresh);
        if (!undoable) {
            requireColumns();
        }
        Encoder record = durable ? RecordKind.ADMITTED.begin() : null;
        if (record != null) {
            record.writeLong(now);
            record.writeAll(news, new RowIds.Writer(record)::write);
        }
        for (int row = 0; row < prepared.size(); row++) {
            Batch one = prepared.row(row);
            try {
                state.groups.add(
                        record == null ? one : StoredBatches.writeReadable(one, record), now, undoable, finish);
            } catch (Error e) {
                if (!durable && !undoable) {
                    // Neither a copy nor a store can bring the group back.
                    state.groups.spoil(one, e, state.outbox::add);
                }
                throw e;
            }
            state.groups.requireRoom(openBefore);
        }
        if (record != null) {
            records.add(record.toBytes());
        }
    }

    private InputBatch withoutRepeats(Part part, List<RowId> news) {
        Batch input = part.ahead.input();
        int[] fresh = new int[input.size()];
        int count = 0;
        for (int row = 0; row < fresh.length; row++) {
            RowId id = part.ids[row];
            Verdict verdict = id == null ? Verdict.NEW : state.seen.admit(id);
            claimed |= verdict == Verdict.CARRIED_OVER;
            if (id != null && verdict.isNews()) {
                news.add(id);
            }
            if (verdict.counts()) {
                fresh[count++] = row;
            } else if (id != null && verdict == Verdict.CONFLICT) {
                conflicts.add(RejectedRow.conflict(id, part.contents.apply(row)));
            } else {
                duplicates++;
            }
        }
        return count == fresh.length ? part.ahead : new InputBatch(input.select(Arrays.copyOf(fresh, count)), null);
    }
}
