package io.aggkit.internal.expr;

import io.aggkit.internal.input.FieldReader;
import java.util.List;

/** A field of a computed value. */
public final class FieldOf {
    private FieldOf() {}

    public static Expr of(String text, Expr parent, List<String> path) {
        return path.isEmpty()
                ? parent
                : Expr.of(text, batch -> FieldReader.valuesOf(path, parent.eval(batch), batch.conventions()));
    }
}
