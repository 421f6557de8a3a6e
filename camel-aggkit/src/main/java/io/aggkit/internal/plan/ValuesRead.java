package io.aggkit.internal.plan;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.column.Batch;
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
