package io.aggkit.internal.aggregate;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.RowSets;
import it.unimi.dsi.fastutil.ints.IntAVLTreeSet;
import it.unimi.dsi.fastutil.ints.IntSortedSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Any aggregate of a set of rows, which enter and leave in any order. */
final class RowSubset {
    private RowSubset() {}

    static Sliding of(Supplier<Accumulator> accumulators, Batch arguments) {
        Accumulator kind = accumulators.get();
        Sliding own = kind.sliding(arguments);
        return own != null
                ? own
                : kind.growsWithRows() ? new Listed(accumulators, arguments) : new Tree(accumulators, arguments);
    }

    /** For a result that is as large as its rows. */
    private record Listed(Supplier<Accumulator> accumulators, Batch arguments, IntSortedSet rows) implements Sliding {
        Listed(Supplier<Accumulator> accumulators, Batch arguments) {
            this(accumulators, arguments, new IntAVLTreeSet());
        }

        @Override
        public void enter(int row) {
            rows.add(row);
        }

        @Override
        public void leave(int row) {
            rows.remove(row);
        }

        @Override
        public @Nullable Object result() {
            return Aggregate.ofAll(accumulators, arguments.select(rows.toIntArray()));
        }
    }

    /** Group 1 has all rows of the set, and each group those of the two with twice its number. */
    private static final class Tree implements Sliding {
        private static final int[] ROOT = {1};

        private final Accumulator rows;
        private final Accumulator totals;
        private final int leaves;

        Tree(Supplier<Accumulator> accumulators, Batch arguments) {
            leaves = Integer.highestOneBit(Math.max(1, arguments.size() - 1)) * 2;
            rows = accumulators.get();
            rows.grow(leaves);
            rows.add(RowSets.all(arguments.size()), arguments);
            totals = accumulators.get();
            totals.grow(Math.multiplyExact(leaves, 2));
        }

        @Override
        public void enter(int row) {
            totals.combine(leaves + row, rows, row);
            renewAbove(leaves + row);
        }

        @Override
        public void leave(int row) {
            totals.clear(leaves + row);
            renewAbove(leaves + row);
        }

        private void renewAbove(int leaf) {
            for (int group = leaf / 2; group > 0; group /= 2) {
                totals.clear(group);
                totals.combine(group, totals, 2 * group);
                totals.combine(group, totals, 2 * group + 1);
            }
        }

        @Override
        public @Nullable Object result() {
            return totals.finish(ROOT).get(0);
        }
    }
}
