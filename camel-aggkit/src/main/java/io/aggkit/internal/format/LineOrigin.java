package io.aggkit.internal.format;

import io.aggkit.internal.column.Origin;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** The lines on which a batch's rows start. What came before is filled in when the batch has its turn. */
public final class LineOrigin implements Origin {
    /** The rows that do not start on the line after the row before them, and their lines. */
    private final IntArrayList jumpRows = new IntArrayList();

    private final IntArrayList jumpLines = new IntArrayList();
    /** For each repeated header, how many rows come before it. */
    public final IntArrayList headers = new IntArrayList(0);

    private int size;
    private long nextLine;
    private long rowsBefore;
    private long linesBefore;

    public void add(long line) {
        if (line != nextLine) {
            jumpRows.add(size);
            jumpLines.add((int) line);
        }
        nextLine = line + 1;
        size++;
    }

    public void follow(long rows, long linesAbove) {
        this.rowsBefore = rows;
        this.linesBefore = linesAbove;
    }

    @Override
    public long row(int index) {
        return rowsBefore + index + 1;
    }

    @Override
    public long line(int index) {
        return linesBefore + lineInChunk(index);
    }

    public long lineInChunk(int index) {
        int found = Arrays.binarySearch(jumpRows.elements(), 0, jumpRows.size(), index);
        int jump = found >= 0 ? found : -found - 2;
        return (long) jumpLines.getInt(jump) + index - jumpRows.getInt(jump);
    }
}
