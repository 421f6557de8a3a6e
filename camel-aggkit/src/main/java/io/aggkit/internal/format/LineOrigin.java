package io.aggkit.internal.format;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.column.Original;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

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
    private @Nullable IntFunction<Original> originals;

    public void add(long line) {
        if (line != nextLine) {
            jumpRows.add(size);
            jumpLines.add((int) line);
        }
        nextLine = line + 1;
        size++;
    }

    /** @param texts gives a row by its place */
    public void keep(IntFunction<Original> texts) {
        originals = texts;
    }

    @Override
    public @Nullable Original original(int index) {
        return originals == null ? null : originals.apply(index);
    }

    /** Notes the problems of records that could not be parsed, by their places in the batch. */
    public void noteUnreadable(Map<Integer, String> problems, Batch batch) {
        problems.forEach((index, problem) ->
                batch.findings().noteUnreadable(index, () -> new BadLine(line(index), problem)));
    }

    /** The line of the chunk on which the next row starts, or this one if there is none. */
    public long lineAfter(int index, long end) {
        return index + 1 < size ? lineInChunk(index + 1) : end;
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
