package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Expr;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that pass {@code where}, none of which may be the footer of its file. */
public record FilterStage(@Nullable Expr where) implements Stage.Stateless {
    @Override
    public Batch apply(Batch batch) {
        int[] rows = where == null ? null : where.rowsWhere(batch);
        Batch passing = rows == null || rows.length == batch.size() ? batch : batch.select(rows);
        passing.requireNoFooter();
        return passing;
    }
}
