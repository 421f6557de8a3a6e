package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.RowFault;
import io.aggkit.internal.input.BadRow;
import io.aggkit.internal.input.Projection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs some stages so that a row on which one of them fails is set aside, and has counted in none. It attempts a slice
 * of rows, and after a {@link RowFault} the rows before that one. Slices grow while they pass and shrink at a bad row,
 * so the work stays linear.
 */
final class Sieve {
    private static final int SHORTEST_SLICE = 4;

    private final Consumer<Batch> stages;
    private final List<Positions> positions;
    private final LagProbe lags;
    private final Consumer<Batch> check;
    private final Consumer<BadRow> rejects;
    private final Consumer<InputBatch> next;
    private @Nullable Batch passed;

    /**
     * @param stages each is stateless, or counts positions that need not wait for the whole input
     * @param check may refuse a row that has passed them
     * @param next takes the good rows in order, each slice with what the stages have made of it
     */
    Sieve(
            List<Stage> stages,
            Projection projection,
            Consumer<Batch> check,
            Consumer<BadRow> rejects,
            Consumer<InputBatch> next) {
        if (!stages.stream().allMatch(stage -> stage instanceof Stage.Stateless || stage instanceof PositionStage)) {
            throw new IllegalStateException("A stage cannot take a row back");
        }
        RunContext own = new RunContext(projection);
        this.stages = Stage.startAll(stages, own, batch -> passed = batch)[0];
        this.positions = own.positions();
        this.lags = new LagProbe(stages);
        this.check = check;
        this.rejects = rejects;
        this.next = next;
    }

    void accept(InputBatch batch) {
        Batch input = batch.input();
        NavigableMap<Integer, Supplier<AggkitException>> unreadable = input.findings().unreadable;
        if (unreadable.isEmpty() && batch.prepared() != null && passes(batch.prepared())) {
            next.accept(batch);
            return;
        }
        int length = input.size();
        for (int from = 0; from < input.size(); ) {
            Map.Entry<Integer, Supplier<AggkitException>> gap = unreadable.ceilingEntry(from);
            if (gap != null && gap.getKey() == from) {
                rejects.accept(BadRow.of(input.origin(), from++, gap.getValue().get()));
            } else {
                int end = sift(input, from, Math.min(gap == null ? input.size() : gap.getKey(), from + length));
                length = Math.max(SHORTEST_SLICE, 2 * (end - from));
                from = end;
            }
        }
    }

    private boolean passes(Batch prepared) {
        try {
            check.accept(prepared);
            return true;
        } catch (RowFault e) {
            return false;
        }
    }

    /** Deals with these rows up to and with the first bad one, and gives the place after them. */
    private int sift(Batch input, int from, int to) {
        RowFault first = null;
        int end = to;
        while (end > from) {
            Batch slice = input.slice(from, end);
            RowFault fault = attempt(slice);
            if (fault == null) {
                next.accept(new InputBatch(slice, passed));
                break;
            }
            int place = fault.placeIn(slice);
            if (place < 0) {
                throw fault;
            }
            first = fault;
            end = from + place;
        }
        if (first == null) {
            return end;
        }
        if (!first.blamesItsRow()) {
            throw first;
        }
        rejects.accept(BadRow.of(input.origin(), end, first));
        return end + 1;
    }

    private @Nullable RowFault attempt(Batch slice) {
        positions.forEach(Positions::mark);
        try {
            lags.check(slice);
            stages.accept(slice);
            check.accept(Objects.requireNonNull(passed));
            return null;
        } catch (RowFault fault) {
            positions.forEach(Positions::reset);
            return fault;
        }
    }
}
