package io.aggkit.expr;

import io.aggkit.value.Batch;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Ascending row numbers: the rows that reach a part of an expression. */
final class RowSets {
    private RowSets() {}

    static int[] all(int size) {
        int[] rows = new int[size];
        Arrays.setAll(rows, row -> row);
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
