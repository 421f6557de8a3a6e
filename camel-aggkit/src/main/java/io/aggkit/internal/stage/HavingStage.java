package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.Expr;
import java.util.Objects;

/** Keeps the rows of a map that pass {@code having}. */
public record HavingStage(Expr having) implements Stage.Stateless {
    @Override
    public Batch apply(Batch batch) {
        int[] rows = having.rowsWhere(batch);
        return rows.length == batch.size() ? batch : batch.select(rows);
    }

    @Override
    public Batch rehearse(Batch batch) {
        Column truths = having.eval(batch);
        return batch.select(batch.rowsWhere(
                Column.view(batch.size(), row -> Objects.requireNonNullElse(truths.get(row), true)), having.text()));
    }
}
