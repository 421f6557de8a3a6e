package io.aggkit.internal.aggregate;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.RowSets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Combines the rows of one of the {@link RowFrames} after another, in a few steps each: the older rows are kept combined from
 * each of them on, and the newer ones as one.
 */
final class FrameTotals {
    private final Supplier<Accumulator> accumulators;
    private final Batch arguments;
    /** Each row as a group of its own, for as long as a frame may have it. */
    private final @Nullable Accumulator[] pages;

    private final Accumulator older;
    private final Accumulator newer;
    private int olderCapacity;
    private int firstPage;

    // The older rows go from the first to the middle, and the newer ones from there to the end.
    private int first;
    private int middle;
    private int end;

    FrameTotals(Supplier<Accumulator> accumulators, Batch arguments) {
        this.accumulators = accumulators;
        this.arguments = arguments;
        this.pages = new Accumulator[arguments.size() / RowFrames.ROWS_AT_ONCE + 1];
        this.older = accumulators.get();
        this.newer = accumulators.get();
        newer.grow(1);
    }

    Column of(int[] from, int[] to) {
        List<Column> results = new ArrayList<>();
        for (int start = 0; start < from.length; start += RowFrames.ROWS_AT_ONCE) {
            int count = Math.min(RowFrames.ROWS_AT_ONCE, from.length - start);
            Accumulator totals = accumulators.get();
            totals.grow(count);
            for (int frame = 0; frame < count; frame++) {
                addFrame(totals, frame, from[start + frame], to[start + frame]);
            }
            results.add(totals.finish(RowSets.all(count)));
        }
        return results.isEmpty() ? ObjectColumn.repeat(null, 0) : Column.join(results);
    }

    private void addFrame(Accumulator totals, int group, int from, int to) {
        if (from > middle) {
            makeOlder(from);
        }
        for (; end < to; end++) {
            addRow(newer, 0, end);
        }
        if (from < middle) {
            totals.combine(group, older, from - first);
        }
        totals.combine(group, newer, 0);
    }

    private void makeOlder(int from) {
        first = from;
        end = Math.max(end, from);
        middle = end;
        if (end - from > olderCapacity) {
            olderCapacity = end - from;
            older.grow(olderCapacity);
        }
        for (int row = end - 1; row >= from; row--) {
            older.clear(row - from);
            addRow(older, row - from, row);
            if (row + 1 < end) {
                older.combine(row - from, older, row + 1 - from);
            }
        }
        newer.clear(0);
        for (; firstPage < end / RowFrames.ROWS_AT_ONCE; firstPage++) {
            pages[firstPage] = null;
        }
    }

    private void addRow(Accumulator totals, int group, int row) {
        int number = row / RowFrames.ROWS_AT_ONCE;
        Accumulator page = pages[number];
        if (page == null) {
            int start = number * RowFrames.ROWS_AT_ONCE;
            int[] rows = IntStream.range(start, Math.min(arguments.size(), start + RowFrames.ROWS_AT_ONCE))
                    .toArray();
            page = accumulators.get();
            page.grow(rows.length);
            page.add(RowSets.all(rows.length), arguments.select(rows));
            pages[number] = page;
        }
        totals.combine(group, page, row % RowFrames.ROWS_AT_ONCE);
    }
}
