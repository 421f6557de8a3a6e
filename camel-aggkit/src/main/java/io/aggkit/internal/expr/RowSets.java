package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Ascending row numbers: the rows that reach a part of an expression. */
public final class RowSets {
    private RowSets() {}

    public static int[] all(int size) {
        int[] rows = new int[size];
        for (int row = 0; row < size; row++) {
            rows[row] = row;
        }
        return rows;
    }

    /** @param keep is asked about places in {@code rows}, not about the rows */
    static int[] filter(int[] rows, IntPredicate keep) {
        int[] kept = new int[rows.length];
        int count = 0;
        for (int place = 0; place < rows.length; place++) {
            if (keep.test(place)) {
                kept[count++] = rows[place];
            }
        }
        return count == rows.length ? rows : Arrays.copyOf(kept, count);
    }

    static Operand eval(Expr expr, Batch batch, int[] rows) {
        return Operand.of(expr, rows.length == batch.size() ? batch : batch.select(rows));
    }
}
