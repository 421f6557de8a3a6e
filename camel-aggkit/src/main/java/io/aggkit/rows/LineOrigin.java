package io.aggkit.rows;

import io.aggkit.value.Origin;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** The lines on which a batch's rows start. What came before is filled in when the batch has its turn. */
final class LineOrigin implements Origin {
    private final IntArrayList lines;
    private long rowsBefore;
    private long linesBefore;

    LineOrigin(int expectedRows) {
        lines = new IntArrayList(expectedRows);
    }

    void add(long line) {
        lines.add((int) line);
    }

    void follow(long rows, long linesAbove) {
        this.rowsBefore = rows;
        this.linesBefore = linesAbove;
    }

    @Override
    public long row(int index) {
        return rowsBefore + index + 1;
    }

    @Override
    public long line(int index) {
        return linesBefore + lines.getInt(index);
    }
}
