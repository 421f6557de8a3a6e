package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.value.OpeningRows;
import java.util.List;

/** Fills the slots of the functions that look back in a partition. {@code ntile} needs a {@link SortStage} before it. */
public record PositionStage(List<Positions.Call> calls, List<Item> partitionBy) implements Stage {
    @Override
    public State start(RunContext run, Sink next) {
        Positions positions = new Positions(
                calls, partitionBy, run.projection().conventions().with(OpeningRows.NONE), run.space(), next);
        run.positions().add(0, positions);
        return positions;
    }

    /** Reads of some rows what it will read in their turn, so that a bad one shows now. */
    void rehearse(Batch rows) {
        Item.keysOf(partitionBy, rows, rows.conventions());
        calls.forEach(call -> call.trackers().get().rehearse(rows));
    }
}
