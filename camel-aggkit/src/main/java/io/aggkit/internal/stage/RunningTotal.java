package io.aggkit.internal.stage;

import io.aggkit.internal.aggregate.Accumulator;
import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.RowSets;

/** An aggregate of the first rows of a partition, up to a place that never goes back. It reads them a few at a time. */
final class RunningTotal {
    private static final int ROWS_AT_ONCE = 4096;

    private final WindowAggregate aggregate;
    private final WindowValues.Rows rows;
    private final Accumulator total;
    private int done;

    RunningTotal(WindowAggregate aggregate, WindowValues.Rows rows) {
        this.aggregate = aggregate;
        this.rows = rows;
        this.total = aggregate.accumulator(1);
    }

    /** For each end, the result of the rows before it. */
    Column upTo(int[] ends) {
        Accumulator results = aggregate.accumulator(ends.length);
        // Each row of a page is a group of its own.
        Accumulator page = total;
        int pageStart = done;
        int pageEnd = done;
        for (int frame = 0; frame < ends.length; frame++) {
            for (; done < ends[frame]; done++) {
                if (done == pageEnd) {
                    pageStart = done;
                    pageEnd = (int) Math.min(ends[ends.length - 1], (long) done + ROWS_AT_ONCE);
                    page = aggregate.accumulator(pageEnd - pageStart);
                    aggregate.add(page, RowSets.all(pageEnd - pageStart), rows.range(pageStart, pageEnd));
                }
                total.combine(0, page, done - pageStart);
            }
            results.combine(frame, total, 0);
        }
        return results.finish(RowSets.all(ends.length));
    }
}
