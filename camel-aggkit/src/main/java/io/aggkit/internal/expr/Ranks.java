package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;

/** The values of an expression as {@link Batch#ranks} gives them, for an aggregate that orders them across rows. */
public record Ranks(Expr values) implements Expr {
    @Override
    public Column eval(Batch batch) {
        return values.ranks(batch);
    }

    @Override
    public String text() {
        return values.text();
    }
}
