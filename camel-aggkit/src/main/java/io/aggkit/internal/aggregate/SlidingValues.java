package io.aggkit.internal.aggregate;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import it.unimi.dsi.fastutil.longs.LongHeapIndirectPriorityQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Knows of each different value in a frame how often it stands there, and where first. Rows leave as they entered. */
abstract class SlidingValues implements Sliding {
    private final Column values;
    private final int[] valueOfRow;
    private final int[] nextWithSameValue;
    private final int[] counts;
    private final int[] firstRows;
    private final int[] lastRows;

    SlidingValues(Batch arguments) {
        values = arguments.column(0);
        KeyTable table = new KeyTable(1, arguments.conventions());
        valueOfRow = new int[values.size()];
        for (int from = 0; from < valueOfRow.length; from += RowFrames.ROWS_AT_ONCE) {
            int[] rows = IntStream.range(from, Math.min(valueOfRow.length, from + RowFrames.ROWS_AT_ONCE))
                    .toArray();
            int[] numbers = table.addAll(new Keys(rows.length, arguments.conventions(), values.select(rows)));
            System.arraycopy(numbers, 0, valueOfRow, from, rows.length);
        }
        nextWithSameValue = new int[values.size()];
        counts = new int[table.size()];
        firstRows = new int[table.size()];
        lastRows = new int[table.size()];
    }

    /** The most frequent value; of several, the one that comes first. */
    static Sliding mode(Batch arguments) {
        return new Mode(arguments);
    }

    /** @param inner is given the first row of each value */
    static Sliding distinct(Batch arguments, Sliding inner) {
        return new SlidingValues(arguments) {
            @Override
            void changed(int value, int firstBefore, int first) {
                if (first != firstBefore && firstBefore >= 0) {
                    inner.leave(firstBefore);
                }
                if (first != firstBefore && first >= 0) {
                    inner.enter(first);
                }
            }

            @Override
            public @Nullable Object result() {
                return inner.result();
            }
        };
    }

    /** Follows each change of a value's count. In place of a first row, -1 says that it has none. */
    abstract void changed(int value, int firstBefore, int first);

    @Override
    public final void enter(int row) {
        int value = valueOfRow[row];
        boolean isNew = counts[value]++ == 0;
        if (isNew) {
            firstRows[value] = row;
        } else {
            nextWithSameValue[lastRows[value]] = row;
        }
        lastRows[value] = row;
        changed(value, isNew ? -1 : firstRows[value], firstRows[value]);
    }

    @Override
    public final void leave(int row) {
        int value = valueOfRow[row];
        firstRows[value] = --counts[value] == 0 ? -1 : nextWithSameValue[row];
        changed(value, row, firstRows[value]);
    }

    private static final class Mode extends SlidingValues {
        /** By value, its first row after its negated count. */
        private final long[] standings = new long[super.counts.length];

        private final LongHeapIndirectPriorityQueue best = new LongHeapIndirectPriorityQueue(standings, 0);

        Mode(Batch arguments) {
            super(arguments);
        }

        @Override
        void changed(int value, int firstBefore, int first) {
            best.remove(value);
            if (first >= 0 && !super.values.isMissing(first)) {
                standings[value] = (long) -super.counts[value] << Integer.SIZE | first;
                best.enqueue(value);
            }
        }

        @Override
        public @Nullable Object result() {
            return best.isEmpty() ? null : super.values.get((int) standings[best.first()]);
        }
    }
}
