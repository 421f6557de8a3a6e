package io.aggkit.rows;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import io.aggkit.value.Column;
import io.aggkit.value.Conventions;
import io.aggkit.value.TextColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notes where the cells in use lie in a chunk, as FastCSV finds them. */
final class CsvCells extends CsvCallbackHandler<Void> {
    /** The two bytes of the space that spreadsheets and web pages pad cells with. */
    private static final char NO_BREAK_FIRST = 0xC2;

    private static final char NO_BREAK_SECOND = 0xA0;

    private final ByteChars chars;
    private final int[] places;
    private final int width;
    private final int cellsAllowed;
    private final Conventions conventions;
    private final int maxCellSize;
    private final long unused;
    private final LineOrigin origin;
    /** The chunk's bytes and, after them, the cells that differ from those. */
    private byte[] text;

    private int textLength;
    private long[] cells;
    private int rows;
    private int firstOfRow;
    private int cellsInRecord;
    private boolean filled;
    /** A bit for each cell that needs no look, once the record is known not to be blank. */
    private long skippable;

    private boolean overfull;
    private long beginningLine;
    private long recordLine;
    private long records;
    private boolean lastWasBare;
    private long lastQuotedLine;
    private boolean lastWasKept;
    private @Nullable BadLine faultOfLast;
    private boolean spaceBeforeQuote;

    CsvCells(ByteChars chars, int[] places, int width, int cellsAllowed, Conventions conventions, int expectedRows) {
        this.chars = chars;
        this.places = places;
        this.width = width;
        this.cellsAllowed = cellsAllowed;
        this.conventions = conventions;
        this.maxCellSize = conventions.limits().maxCellSize();
        this.unused = chars.chunk.length() > maxCellSize
                ? 0
                : IntStream.range(0, Math.min(Long.SIZE, places.length))
                        .filter(cell -> places[cell] < 0)
                        .mapToLong(cell -> 1L << cell)
                        .sum();
        this.origin = new LineOrigin();
        this.text = chars.chunk.bytes();
        this.textLength = chars.chunk.length();
        this.cells = new long[expectedRows * width];
    }

    @Override
    protected void beginRecord(long line) {
        beginningLine = line;
        cellsInRecord = 0;
        filled = false;
        skippable = 0;
        overfull = false;
        if (firstOfRow + width > cells.length) {
            cells = Arrays.copyOf(cells, 2 * (firstOfRow + width));
        }
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        int cell = cellsInRecord++;
        if (((skippable >>> cell) & 1) == 0 || cell >= Long.SIZE) {
            add(cell, buffer, offset, length, quoted);
        }
    }

    private void add(int cell, char[] buffer, int offset, int length, boolean quoted) {
        if (cell >= places.length
                || length == 0
                || length > maxCellSize
                || quoted
                || buffer != chars.buffer
                || buffer[offset] <= ' '
                || buffer[offset] == NO_BREAK_FIRST
                || (buffer[offset + length - 1] & 0x7F) <= ' ') {
            addUnusual(cell, buffer, offset, offset + length, quoted);
            return;
        }
        filled = true;
        skippable = unused;
        if (places[cell] >= 0) {
            cells[firstOfRow + places[cell]] = TextColumn.cell(offset + chars.shift, length);
        }
    }

    private void addUnusual(int cell, char[] buffer, int from, int to, boolean quoted) {
        int start = from;
        int end = to;
        while (start < end && (buffer[start] <= ' ' || (start + 1 < end && isNoBreakSpace(buffer, start)))) {
            start += buffer[start] <= ' ' ? 1 : 2;
        }
        while (start < end && (buffer[end - 1] <= ' ' || (start + 1 < end && isNoBreakSpace(buffer, end - 2)))) {
            end -= buffer[end - 1] <= ' ' ? 1 : 2;
        }
        boolean blank = start == end;
        lastQuotedLine = quoted ? beginningLine : lastQuotedLine;
        filled |= !blank;
        skippable = filled ? unused : 0;
        spaceBeforeQuote |= !quoted && !blank && buffer[start] == '"';
        if (to - from > maxCellSize) {
            throw BadLine.overLimit(
                    beginningLine,
                    "has a quote that does not close, or a cell longer than",
                    "maxCellSize",
                    maxCellSize);
        }
        if (cell >= places.length) {
            overfull |= !blank || cell >= cellsAllowed;
        } else if (places[cell] >= 0 && !(blank && conventions.blankIsMissing())) {
            cells[firstOfRow + places[cell]] =
                    quoted ? locate(buffer, from, to, true) : locate(buffer, start, end, false);
        }
    }

    private static boolean isNoBreakSpace(char[] buffer, int at) {
        return buffer[at] == NO_BREAK_FIRST && buffer[at + 1] == NO_BREAK_SECOND;
    }

    private long locate(char[] buffer, int start, int end, boolean quoted) {
        if (start == end) {
            return TextColumn.cell(0, 0);
        }
        boolean inPlace = buffer == chars.buffer;
        for (int at = start; quoted && inPlace && at < end; at++) {
            inPlace = buffer[at] != '"';
        }
        if (inPlace) {
            return TextColumn.cell(start + chars.shift, end - start);
        }
        int needed = textLength + end - start + TextColumn.PADDING;
        if (text == chars.chunk.bytes() || needed > text.length) {
            text = Arrays.copyOf(text, needed + needed / 2);
        }
        long cell = TextColumn.cell(textLength, end - start);
        for (int at = start; at < end; at++) {
            text[textLength++] = (byte) buffer[at];
        }
        return cell;
    }

    @Override
    protected @Nullable Void buildRecord() {
        // Only a record that another follows is known to be whole.
        if (faultOfLast != null) {
            throw faultOfLast;
        }
        records++;
        recordLine = beginningLine;
        lastWasBare = cellsInRecord == 1 && lastQuotedLine != recordLine;
        lastWasKept = filled;
        if (filled) {
            if (overfull) {
                faultOfLast = new BadLine(
                        recordLine,
                        "has " + cellsInRecord + " cells, but there are " + places.length
                                + " columns. A cell that holds the delimiter needs quotes; if the delimiter is another one, set delimiter");
            }
            origin.add(recordLine);
            rows++;
            firstOfRow += width;
        } else {
            Arrays.fill(cells, firstOfRow, firstOfRow + width, TextColumn.MISSING);
        }
        return null;
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return cellsInRecord;
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}

    @Override
    protected void setEmpty() {}

    boolean endedInQuotes() {
        return !lastWasBare;
    }

    boolean hasSpaceBeforeQuote() {
        return spaceBeforeQuote;
    }

    boolean hasLineBreakInQuotes() {
        return records != recordLine || endedInQuotes();
    }

    /** The line on which the record that is being read starts. */
    long currentLine() {
        return beginningLine;
    }

    /** The lines before the last record, which is the extra line after the chunk, or is unfinished. */
    long lines() {
        return recordLine - 1;
    }

    int rows() {
        return lastWasKept ? rows - 1 : rows;
    }

    LineOrigin origin() {
        return origin;
    }

    List<Column> columns() {
        List<Column> columns = new ArrayList<>(width);
        for (int place = 0; place < width; place++) {
            TextColumn column = new TextColumn(text, cells, place, width, rows());
            for (int row = 0; !conventions.missing().isEmpty() && row < rows(); row++) {
                String cell = column.get(row);
                if (cell != null && conventions.isMarker(cell)) {
                    cells[row * width + place] = TextColumn.MISSING;
                }
            }
            columns.add(column);
        }
        return columns;
    }
}
