package io.aggkit.internal.stage;

import io.aggkit.internal.expr.RowSets;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongComparators;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Stable order by meaning, with missing values last. Each key becomes a {@code long}, and those are sorted by radix. */
final class Sorter {
    private static final int RADIX_BITS = 11;
    private static final int RADIX_PAYS_FROM_ROWS = 256;
    private static final int CUT_PAYS_BELOW_ONE_IN = 16;

    private Sorter() {}

    /** @param keys at least one, none of them negative */
    static int[] sort(List<long[]> keys, int limit) {
        int size = keys.get(0).length;
        int[] rows =
                limit > 0 && limit < size / CUT_PAYS_BELOW_ONE_IN ? contenders(keys.get(0), limit) : RowSets.all(size);
        List<long[]> packed = packed(keys);
        for (int place = packed.size() - 1; place >= 0; place--) {
            rows = sortBy(packed.get(place), rows);
        }
        return limit < rows.length ? Arrays.copyOf(rows, limit) : rows;
    }

    private static int bitsOf(long[] key) {
        long all = 0;
        for (long value : key) {
            all |= value;
        }
        return Long.SIZE - Long.numberOfLeadingZeros(all);
    }

    /** Neighbouring keys that fit one number together are sorted at once. Last keys that the rows follow already are left out. */
    private static List<long[]> packed(List<long[]> keys) {
        int needed = keys.size();
        while (needed > 0 && ascends(keys.get(needed - 1))) {
            needed--;
        }
        List<long[]> packed = new ArrayList<>();
        int used = Long.SIZE;
        for (long[] key : keys.subList(0, needed)) {
            int bits = needed == 1 ? 0 : bitsOf(key);
            used += bits;
            if (used >= Long.SIZE) {
                packed.add(key);
                used = bits;
            } else {
                long[] before = packed.get(packed.size() - 1);
                long[] both = new long[key.length];
                Arrays.setAll(both, row -> before[row] << bits | key[row]);
                packed.set(packed.size() - 1, both);
            }
        }
        return packed;
    }

    private static boolean ascends(long[] key) {
        int row = 1;
        while (row < key.length && key[row - 1] <= key[row]) {
            row++;
        }
        return row >= key.length;
    }

    /** The rows that the first key does not rule out. */
    private static int[] contenders(long[] key, int limit) {
        LongHeapPriorityQueue best = new LongHeapPriorityQueue(LongComparators.OPPOSITE_COMPARATOR);
        long worst = Long.MAX_VALUE;
        for (long value : key) {
            if (value < worst) {
                if (best.size() == limit) {
                    best.dequeueLong();
                }
                best.enqueue(value);
                worst = best.size() == limit ? best.firstLong() : worst;
            }
        }
        long last = worst;
        IntArrayList rows = new IntArrayList();
        for (int row = 0; row < key.length; row++) {
            if (key[row] <= last) {
                rows.add(row);
            }
        }
        return rows.toIntArray();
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
        for (int shift = Long.numberOfTrailingZeros(allBits);
                shift < Long.SIZE - Long.numberOfLeadingZeros(allBits);
                shift += RADIX_BITS) {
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
