package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** SQL's logic of true, false and null. */
public final class Logic {
    private Logic() {}

    /** {@code or} is decided by true, {@code and} by false. A part sees only the rows that are still open. */
    public static Function<Batch, Column> decidedBy(boolean decisive, List<Expr> parts) {
        return batch -> decide(decisive, batch.size(), parts, (part, rows) -> RowSets.eval(part, batch, rows));
    }

    static Column decide(boolean decisive, int size, List<Expr> parts, BiFunction<Expr, int[], Operand> truthsAt) {
        @Nullable Object[] results = new Object[size];
        Arrays.fill(results, !decisive);
        int[] open = RowSets.all(size);
        for (int part = 0; part < parts.size() && open.length > 0; part++) {
            int[] rows = open;
            Operand truths = truthsAt.apply(parts.get(part), rows);
            open = RowSets.filter(rows, place -> {
                Boolean truth = truths.truth(place);
                if (truth == null || truth == decisive) {
                    results[rows[place]] = truth;
                }
                return truth == null || truth != decisive;
            });
        }
        return ObjectColumn.of(results);
    }

    public static Function<Batch, Column> not(Expr condition) {
        return batch -> {
            Operand truths = Operand.of(condition, batch);
            return ObjectColumn.of(batch.size(), row -> {
                Boolean truth = truths.truth(row);
                return truth == null ? null : !truth;
            });
        };
    }

    public static Function<Batch, Column> is(Expr condition, boolean wanted) {
        return batch -> {
            Operand truths = Operand.of(condition, batch);
            return ObjectColumn.of(batch.size(), row -> Boolean.valueOf(wanted).equals(truths.truth(row)));
        };
    }

    public static Function<Batch, Column> isNull(Expr operand) {
        return batch -> ObjectColumn.of(batch.size(), operand.eval(batch)::isMissing);
    }
}
