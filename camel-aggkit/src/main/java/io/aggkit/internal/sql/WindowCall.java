package io.aggkit.internal.sql;

import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function with {@code over}.
 *
 * @param argument what {@code lag} and {@code lead} look at
 * @param n how far they look, or into how many parts {@code ntile} cuts
 * @param frame the rows of an aggregate
 */
public record WindowCall(
        Kind kind,
        @Nullable Expr argument,
        int n,
        Scope.@Nullable AggregateCall aggregate,
        List<Item> partitionBy,
        List<Item> order,
        Frame frame,
        String canonical) {
    public enum Kind {
        AGGREGATE,
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        NTILE,
        LAG,
        LEAD
    }

    /**
     * The rows from one distance to another, both included. Those before a row have negative distances.
     *
     * @param takesPeers whether it goes on over the rows that have the same place in the order
     */
    public record Frame(long from, long to, boolean takesPeers) {
        /** Farther than any row can be. */
        public static final long UNBOUNDED = Integer.MAX_VALUE;

        static final Frame ALL = new Frame(-UNBOUNDED, UNBOUNDED, false);
        static final Frame UP_TO_PEERS = new Frame(-UNBOUNDED, 0, true);

        public boolean isAll() {
            return equals(ALL);
        }
    }
}
