package io.aggkit.internal.operator;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.Expr;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An aggregate's results, where some groups have had rows that it has not seen. Those are missing, never partial. */
public final class GappedColumn extends Column {
    private final Column values;
    private final IntPredicate isGap;

    GappedColumn(Column values, IntPredicate isGap) {
        this.values = values;
        this.isGap = isGap;
    }

    /** The finished groups in which none of these slots has a gap; null if that is all. */
    static int @Nullable [] wholeRows(Batch finished, BitSet slots) {
        IntPredicate isWhole = null;
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            if (finished.column(slot) instanceof GappedColumn gapped) {
                isWhole = isWhole == null ? gapped.isGap.negate() : isWhole.and(gapped.isGap.negate());
            }
        }
        return isWhole == null
                ? null
                : IntStream.range(0, finished.size()).filter(isWhole).toArray();
    }

    /** The expression, but missing where one of these slots has a gap. */
    public static Expr masking(Expr expr, BitSet slots) {
        return Expr.of(expr.text(), finished -> {
            int[] whole = wholeRows(finished, slots);
            return whole == null
                    ? expr.eval(finished)
                    : expr.eval(finished.select(whole)).spread(whole, finished.size());
        });
    }

    @Override
    public int size() {
        return values.size();
    }

    @Override
    public @Nullable Object get(int row) {
        return isGap.test(row) ? null : values.get(row);
    }
}
