package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowSets;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongComparators;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Stable order by meaning, with missing values last. Each key becomes a {@code long}, and those are sorted by radix. */
final class Sorter {
    private static final int RADIX_BITS = 11;
    private static final int RADIX_PAYS_FROM_ROWS = 256;
    private static final int CUT_PAYS_BELOW_ONE_IN = 16;

    private Sorter() {}

    /** The first {@code limit} rows of the batch in this order. */
    static int[] sort(Batch batch, List<Item> order, int limit) {
        return sort(order.stream().map(item -> SortKeys.of(batch, item)).toList(), limit);
    }

    /** @param keys at least one, none of them negative */
    static int[] sort(List<long[]> keys, int limit) {
        int size = keys.get(0).length;
        int[] rows =
                limit > 0 && limit < size / CUT_PAYS_BELOW_ONE_IN ? contenders(keys.get(0), limit) : RowSets.all(size);
        for (int place = keys.size() - 1; place >= 0; place--) {
            rows = sortBy(keys.get(place), rows);
        }
        return limit < rows.length ? Arrays.copyOf(rows, limit) : rows;
    }

    /** The rows that the first key does not rule out. */
    private static int[] contenders(long[] key, int limit) {
        LongHeapPriorityQueue best = new LongHeapPriorityQueue(LongComparators.OPPOSITE_COMPARATOR);
        for (long value : key) {
            if (best.size() == limit && value < best.firstLong()) {
                best.dequeueLong();
            }
            if (best.size() < limit) {
                best.enqueue(value);
            }
        }
        long last = best.firstLong();
        return IntStream.range(0, key.length).filter(row -> key[row] <= last).toArray();
    }

    private static int[] sortBy(long[] key, int[] given) {
        if (given.length < RADIX_PAYS_FROM_ROWS) {
            IntArrays.mergeSort(given, (a, b) -> Long.compare(key[a], key[b]));
            return given;
        }
        int[] rows = given;
        long[] values = new long[rows.length];
        long allBits = 0;
        for (int i = 0; i < rows.length; i++) {
            values[i] = key[rows[i]];
            allBits |= values[i];
        }
        int[] movedRows = new int[rows.length];
        long[] movedValues = new long[rows.length];
        for (int shift = 0; shift < Long.SIZE - Long.numberOfLeadingZeros(allBits); shift += RADIX_BITS) {
            distribute(values, rows, movedValues, movedRows, shift);
            int[] spareRows = rows;
            long[] spareValues = values;
            rows = movedRows;
            values = movedValues;
            movedRows = spareRows;
            movedValues = spareValues;
        }
        return rows;
    }

    private static void distribute(long[] values, int[] rows, long[] movedValues, int[] movedRows, int shift) {
        int mask = (1 << RADIX_BITS) - 1;
        int[] starts = new int[mask + 2];
        for (long value : values) {
            starts[((int) (value >>> shift) & mask) + 1]++;
        }
        for (int digit = 1; digit < starts.length; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int i = 0; i < values.length; i++) {
            int to = starts[(int) (values[i] >>> shift) & mask]++;
            movedValues[to] = values[i];
            movedRows[to] = rows[i];
        }
    }
}
