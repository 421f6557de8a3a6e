package io.aggkit.internal.format.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Row;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.LineOrigin;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Markers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notes where the cells in use lie in a chunk, as FastCSV finds them. */
final class CsvCells extends CsvCallbackHandler<Void> {
    /** The two bytes of the space that spreadsheets and web pages pad cells with. */
    private static final char NO_BREAK_FIRST = 0xC2;

    private static final char NO_BREAK_SECOND = 0xA0;

    private static final int OVERFULL = 1;
    private static final int MARKED = 2;
    private static final int COMMENT = 4;
    private static final int HEADER = 8;
    private static final int SWALLOWS = 16;

    private final ByteChars chars;
    private final int[] places;
    private final int width;
    private final CsvLayout layout;
    private final RepeatedHeader header;
    private final int watched;
    private final long[] unusual;
    private final char quote;
    private final boolean looksAtAll;
    private final Conventions conventions;
    private final int maxCellSize;
    private final long unused;
    private final boolean keepsBadRows;

    final LineOrigin origin = new LineOrigin();
    /** By row, what is wrong with those that are set aside. */
    private final NavigableMap<Integer, String> unreadable = new TreeMap<>();
    /** The lines of the chunk before the one on which the parser began. */
    private long linesAbove;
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

    private long beginningLine;
    private long recordLine;
    private long records;
    private boolean lastWasBare;
    private long lastQuotedLine;
    private boolean lastWasKept;
    private @Nullable BadLine faultOfLast;
    boolean spaceBeforeQuote;

    /** What may be wrong with the record, or special: a bit for each of the constants. */
    private int signs;

    int widest;
    private final RecordCursor again;

    /** By row, the filled cells beyond the columns that every row has. Null if nobody asks for them. */
    private final @Nullable Map<Integer, Map<String, String>> extras;

    /**
     * What all chunks of a text have in common.
     *
     * @param places for each cell of a record, its place among the kept ones, or -1
     * @param width how many are kept
     * @param unusual by a cell's first byte, a bit for each length at which it needs a closer look
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Wanted(
            CsvLayout layout, RepeatedHeader header, int[] places, int width, Projection projection, long[] unusual) {
        Wanted(CsvLayout layout, RepeatedHeader header, int[] places, int width, Projection projection) {
            this(layout, header, places, width, projection, header.lengthsByFirstByte());
            Arrays.fill(unusual, 0, ' ' + 1, -1);
            IntStream.of('#', NO_BREAK_FIRST).forEach(first -> unusual[first] = -1);
        }
    }

    /** @param looksAtAll whether a quoted cell of any column is checked for rows that it has swallowed */
    CsvCells(ByteChars chars, Wanted wanted, int expectedRows, boolean looksAtAll) {
        this.chars = chars;
        this.places = wanted.places;
        this.width = wanted.width;
        this.layout = wanted.layout;
        this.header = wanted.header;
        this.watched = header.watched;
        this.unusual = wanted.unusual;
        this.quote = layout.options().quoteMark();
        this.looksAtAll = looksAtAll;
        this.again = new RecordCursor(chars.chunk, layout);
        this.extras = wanted.projection.usesWholeRow() ? new HashMap<>() : null;
        this.conventions = wanted.projection.conventions();
        this.keepsBadRows = wanted.projection.keepsBadRows();
        this.maxCellSize = conventions.limits().maxCellSize();
        this.unused = chars.chunk.length() > maxCellSize || looksAtAll
                ? 0
                : IntStream.range(0, Math.min(Long.SIZE, places.length))
                        .filter(cell -> places[cell] < 0 && cell != watched)
                        .mapToLong(cell -> 1L << cell)
                        .sum();

        this.text = chars.chunk.bytes();
        this.textLength = chars.chunk.length();
        this.cells = new long[expectedRows * width];
    }

    @Override
    protected void beginRecord(long line) {
        beginningLine = linesAbove + line;
        cellsInRecord = 0;
        filled = false;
        skippable = 0;
        signs = 0;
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

    /** It is one long method so that the compiler leaves it out of the parser's loop, which it would slow by a tenth. */
    private void add(int cell, char[] buffer, int from, int length, boolean quoted) {
        int to = from + length;
        if (cell < places.length
                && length > 0
                && length <= maxCellSize
                && !quoted
                && buffer == chars.buffer
                && ((unusual[buffer[from] & 0xFF] >>> length) & 1) == 0
                && (buffer[to - 1] & 0x7F) > ' ') {
            filled = true;
            skippable = unused;
            if (places[cell] >= 0) {
                cells[firstOfRow + places[cell]] = TextColumn.cell(from + chars.shift, length);
            }
            return;
        }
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
        spaceBeforeQuote |= !quoted && !blank && buffer[start] == quote;
        signs |= cell == watched && header.mayBe(buffer, start, end) ? HEADER : 0;
        if (cell == 0 && !quoted && !blank && buffer[start] == '#') {
            signs |= start + 1 < end && buffer[start + 1] == ' ' ? COMMENT | MARKED : MARKED;
        }
        signs |= looksAtAll && quoted && holdsRows(new String(buffer, from, to - from)) ? SWALLOWS : 0;
        if (to - from > maxCellSize) {
            throw BadLine.overLimit(
                    beginningLine,
                    "has a quote that does not close, or a cell longer than",
                    "maxCellSize",
                    maxCellSize);
        }
        if (cell >= places.length) {
            signs |= cell >= (blank ? layout.mostCells() : layout.mostColumns()) ? OVERFULL : 0;
            if (extras != null && !blank && (signs & OVERFULL) == 0) {
                addExtra(extras, cell, new String(buffer, start, end - start));
            }
        } else if (places[cell] >= 0 && !(blank && conventions.blankIsMissing())) {
            cells[firstOfRow + places[cell]] =
                    quoted ? locate(buffer, from, to, true) : locate(buffer, start, end, false);
        }
    }

    private void addExtra(Map<Integer, Map<String, String>> all, int cell, String bytes) {
        String value = new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
        if (!conventions.isMarker(value)) {
            all.computeIfAbsent(rows, first -> new LinkedHashMap<>())
                    .put(Shape.positionalName(cell), layout.options().hasEscapes() ? Escapes.restore(value) : value);
        }
    }

    private boolean holdsRows(String cell) {
        return cell.lines().count() > 1 && (cell.indexOf('\t') >= 0 || layout.usualCells() == 1);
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
            inPlace = buffer[at] != quote;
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
        if (signs != 0 && filled) {
            filled = isRow();
        }
        lastWasKept = filled;
        if (filled) {
            widest = Math.max(widest, cellsInRecord);
            origin.add(recordLine);
            rows++;
            firstOfRow += width;
        } else {
            Arrays.fill(cells, firstOfRow, firstOfRow + width, TextColumn.MISSING);
        }
        return null;
    }

    /** False for the header. A fault is noted, and thrown when the record is known to be whole. */
    private boolean isRow() {
        try {
            if ((signs & HEADER) != 0 && header.is(again.at(recordLine, recordLine))) {
                origin.headers.add(rows);
                return false;
            }
            String problem = problem();
            // Swallowed rows and a limit are faults of the whole text.
            boolean isOwn = (signs & SWALLOWS) == 0 && (layout.options().hasHeader() || (signs & OVERFULL) == 0);
            if (problem != null && keepsBadRows && isOwn) {
                setAside(problem);
            } else if (problem != null) {
                faultOfLast = new BadLine(recordLine, problem);
            }
        } catch (BadLine e) {
            faultOfLast = e;
        }
        return true;
    }

    private void setAside(String problem) {
        unreadable.put(rows, problem);
        Arrays.fill(cells, firstOfRow, firstOfRow + width, TextColumn.MISSING);
    }

    /** Ends the record on which the parser has given up. A new parser goes on with the next line. */
    void skipLine(String problem) {
        setAside(problem);
        signs = 0;
        filled = true;
        buildRecord();
        linesAbove = recordLine;
    }

    Map<Integer, String> unreadable() {
        return unreadable.headMap(rows());
    }

    private @Nullable String problem() {
        boolean fits = cellsInRecord == layout.usualCells();
        boolean mayBeComment = (signs & COMMENT) != 0
                ? !fits || layout.hasComments()
                : (signs & MARKED) != 0 && !fits && (cellsInRecord == 1 || (signs & OVERFULL) != 0);
        if (mayBeComment && layout.options().comment() == null) {
            return "looks like a comment. Set comment=# to skip such lines, or comment=none to read them";
        }
        if ((signs & SWALLOWS) != 0) {
            return "has a quote that only a later line closes. If quotes are plain text here, set quote=none; else set quote=\"";
        }
        if ((signs & OVERFULL) == 0) {
            return null;
        }
        if (!layout.options().hasHeader()) {
            return "has more columns than the limit maxColumns=" + layout.mostColumns()
                    + ". Raise it if that is intended";
        }
        return "has " + cellsInRecord + " cells, but there are " + layout.mostColumns()
                + " columns. A cell that holds the delimiter needs quotes."
                + " If the delimiter is another one, set delimiter; if the header is another line than "
                + layout.header().number() + ", or has one column, set headerLine; for a footer, set footerLines";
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

    private static Column restored(TextColumn column) {
        return ObjectColumn.of(column.size(), row -> {
            String cell = column.get(row);
            return cell == null ? null : Escapes.restore(cell);
        });
    }

    /** The rows, with the cells that only some of them have. */
    Column rows(Schema schema) {
        RowColumn table = new RowColumn(schema, columns(), rows());
        Map<Integer, Map<String, String>> more = extras;
        return more == null || more.isEmpty()
                ? table
                : ObjectColumn.of(table.size(), place -> {
                    Row row = table.get(place);
                    row.putAll(more.getOrDefault(place, Map.of()));
                    return row;
                });
    }

    private List<Column> columns() {
        List<Column> columns = new ArrayList<>(width);
        Markers markers = conventions.missing().isEmpty() ? null : new Markers(conventions);
        for (int place = 0; place < width; place++) {
            TextColumn column = new TextColumn(text, cells, place, width, rows())
                    .holding(text.length / Math.max(1, rows() * width) + 1);
            for (int row = 0; markers != null && row < rows(); row++) {
                if (column.mayBe(row, markers) && conventions.isMarker(Objects.requireNonNull(column.get(row)))) {
                    cells[row * width + place] = TextColumn.MISSING;
                }
            }
            columns.add(layout.options().hasEscapes() ? restored(column) : column);
        }
        return columns;
    }
}
