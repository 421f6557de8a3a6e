package io.aggkit.internal.column;

import org.jspecify.annotations.Nullable;

/** Finds the cells of a text column that repeat an earlier one, as days and codes do. */
final class EqualCells {
    private static final int FEWEST_ROWS = 512;
    private static final int MOST_VALUES = 1024;
    private static final int TABLE_BITS = 12;
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private EqualCells() {}

    /** See {@link Column#firstEqualRows}. It gives up as soon as there are many different values. */
    static int @Nullable [] of(TextColumn column, byte[] utf8) {
        int size = column.size();
        if (size < FEWEST_ROWS) {
            return null;
        }
        int[] firsts = new int[size];
        // Open addressing; an entry is a row plus one.
        int[] entries = new int[1 << TABLE_BITS];
        int room = Math.min(MOST_VALUES, size / 2);
        for (int row = 0; row < size; row++) {
            long cell = column.cellOf(row);
            int start = TextColumn.start(cell);
            int length = TextColumn.length(cell);
            long head = wordAt(utf8, start, length);
            long tail = length <= Long.BYTES ? 0 : wordAt(utf8, start + length - Long.BYTES, Long.BYTES);
            int place = (int) (((head * MIXER + tail + length) * MIXER) >>> (Long.SIZE - TABLE_BITS));
            while (entries[place] != 0 && !isSame(utf8, column.cellOf(entries[place] - 1), start, length)) {
                place = (place + 1) & (entries.length - 1);
                // Texts that differ only in their middle all meet here.
                if (length > 2 * Long.BYTES && --room < 0) {
                    return null;
                }
            }
            if (entries[place] == 0) {
                if (--room < 0) {
                    return null;
                }
                entries[place] = row + 1;
            }
            firsts[row] = entries[place] - 1;
        }
        return firsts;
    }

    /** The same, for whole numbers. A value that another has pushed out of the table counts as new. */
    static int @Nullable [] of(NumberColumn numbers) {
        int size = numbers.size();
        if (size < FEWEST_ROWS) {
            return null;
        }
        int[] firsts = new int[size];
        int[] entries = new int[1 << TABLE_BITS];
        int room = size / 2;
        for (int row = 0; row < size; row++) {
            int place = (int) ((numbers.unscaled[row] * MIXER) >>> (Long.SIZE - TABLE_BITS));
            int first = entries[place];
            if (numbers.unscaled[first] != numbers.unscaled[row] || numbers.scales[first] != numbers.scales[row]) {
                if (--room < 0) {
                    return null;
                }
                first = row;
                entries[place] = row;
            }
            firsts[row] = first;
        }
        return firsts;
    }

    private static long wordAt(byte[] utf8, int start, int length) {
        return length <= 0
                ? 0
                : (long) TextColumn.WORDS.get(utf8, start) << (Long.SIZE - Math.min(length, Long.BYTES) * Byte.SIZE);
    }

    private static boolean isSame(byte[] utf8, long other, int start, int length) {
        boolean same = TextColumn.length(other) == length;
        for (int at = 0; same && at < length; at += Long.BYTES) {
            same = wordAt(utf8, start + at, length - at) == wordAt(utf8, TextColumn.start(other) + at, length - at);
        }
        return same;
    }
}
