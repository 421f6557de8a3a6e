package io.aggkit.operator;

import io.aggkit.expr.Item;
import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.NumberColumn;
import io.aggkit.value.Rank;
import io.aggkit.value.UnusableValue;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Stable order by meaning, with missing values last. */
final class Sorter {
    private static final int HEAP_PAYS_BELOW_ONE_IN = 16;

    private Sorter() {}

    static int[] inOrder(int size) {
        int[] rows = new int[size];
        Arrays.setAll(rows, row -> row);
        return rows;
    }

    /** The first {@code limit} rows of the batch in this order. */
    static int[] sort(Batch batch, List<Item> order, int limit) {
        IntComparator[] keys =
                order.stream().map(item -> comparator(batch, item)).toArray(IntComparator[]::new);
        IntComparator all = (a, b) -> {
            for (IntComparator key : keys) {
                int comparison = key.compare(a, b);
                if (comparison != 0) {
                    return comparison;
                }
            }
            return a - b;
        };
        if (limit < batch.size() / HEAP_PAYS_BELOW_ONE_IN) {
            return top(batch.size(), all, limit);
        }
        int[] rows = inOrder(batch.size());
        IntArrays.mergeSort(rows, all);
        return limit < rows.length ? Arrays.copyOf(rows, limit) : rows;
    }

    private static int[] top(int size, IntComparator order, int limit) {
        IntHeapPriorityQueue best = new IntHeapPriorityQueue(order.reversed());
        for (int row = 0; row < size && limit > 0; row++) {
            if (best.size() == limit && order.compare(row, best.firstInt()) < 0) {
                best.dequeueInt();
            }
            if (best.size() < limit) {
                best.enqueue(row);
            }
        }
        int[] rows = new int[limit];
        for (int place = limit - 1; place >= 0; place--) {
            rows[place] = best.dequeueInt();
        }
        return rows;
    }

    private static IntComparator comparator(Batch batch, Item item) {
        Column ranks = item.expr().ranks(batch);
        IntComparator ascending;
        if (ranks instanceof NumberColumn numbers) {
            ascending = (a, b) -> numbers.compare(a, numbers, b);
        } else {
            requireOneKind(batch, ranks, item.expr().text());
            ascending = (a, b) -> rank(ranks, a).compareWith(rank(ranks, b));
        }
        IntComparator present = item.descending() ? ascending.reversed() : ascending;
        return (a, b) -> ranks.isMissing(a) || ranks.isMissing(b)
                ? Boolean.compare(ranks.isMissing(a), ranks.isMissing(b))
                : present.compare(a, b);
    }

    private static Rank rank(Column ranks, int row) {
        return Objects.requireNonNull(Rank.at(ranks, row));
    }

    private static void requireOneKind(Batch batch, Column ranks, String name) {
        int[] rows = ranks.presentRows();
        for (int row : rows) {
            try {
                rank(ranks, row).compareWith(rank(ranks, rows[0]));
            } catch (UnusableValue e) {
                throw batch.badValue(row, name, rank(ranks, row).value(), e);
            }
        }
    }
}
