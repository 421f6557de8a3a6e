package io.aggkit.internal.plan;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.expr.Expr;
import java.util.Map;
import java.util.TreeMap;

/** The columns, headers and functions that a plan reads of a row. Rows that agree in them are the same to it. */
public final class ValuesRead {
    /** The upper bits of a digest tell which values it covers. */
    private static final long NAMES_BITS = 0xFFFF_0000_0000_0000L;

    private final Map<String, Expr> byName = new TreeMap<>();

    void add(String name, Expr value) {
        byName.putIfAbsent(name, value);
    }

    /** An item of {@code unnest} is the same only if its whole list is. */
    void addList(Expr list) {
        add(list.text() + "[]", Expr.of(list.text(), batch -> digestsOfLists(list, batch)));
    }

    /** The items of a row follow each other, and their list is looked at once. */
    private static Column digestsOfLists(Expr list, Batch items) {
        NumberColumn digests = new NumberColumn(items.size());
        Origin sources = items.origin();
        for (int row = 0; row < items.size(); row++) {
            boolean isSame = row > 0 && sources.sharesRowWithPrevious(row);
            digests.set(
                    row,
                    isSame ? digests.unscaled(row - 1) : Digests.of(list.eval(items.row(row)), items.conventions())[0],
                    0);
        }
        return digests;
    }

    /** Whether two digests cover the same values, which those from before a change of definition may not. */
    public static boolean areComparable(long digest, long other) {
        return (digest & NAMES_BITS) == (other & NAMES_BITS);
    }

    /** For each row of an input batch, a digest of its values. */
    public long[] digests(Batch input) {
        long[] digests = new long[input.size()];
        long names = 0;
        for (Map.Entry<String, Expr> value : byName.entrySet()) {
            names = Digests.mix(names, value.getKey().hashCode());
            // A function may fail on a row that where keeps from it.
            long[] own = Digests.of(value.getValue().evalOrMissing(input), input.conventions());
            for (int row = 0; row < digests.length; row++) {
                digests[row] = Digests.mix(digests[row], own[row]);
            }
        }
        for (int row = 0; row < digests.length; row++) {
            digests[row] = (names & NAMES_BITS) | (digests[row] & ~NAMES_BITS);
        }
        return digests;
    }
}
