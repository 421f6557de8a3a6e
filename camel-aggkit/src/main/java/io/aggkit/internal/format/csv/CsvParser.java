package io.aggkit.internal.format.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.Chunk;
import io.aggkit.internal.format.ChunkLines;
import io.aggkit.internal.format.ChunkParser;
import io.aggkit.internal.format.LineOrigin;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.value.Names;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Parses the chunks of one CSV text, and keeps only the columns in use. */
final class CsvParser implements ChunkParser {
    private static final int USUAL_CELL_BYTES = 8;

    private static final String QUOTE_ADVICE =
            "Inside quotes, a quote is written twice; if it has a backslash instead, set escape=\\. If quotes are plain text here, set quote=none";

    private final CsvLayout layout;
    private final Projection projection;
    private final Envelope envelope;
    private final CsvRecords records;
    private final Schema schema;
    private final CsvCells.Wanted wanted;
    private final AtomicInteger widest;
    /** The delimiter's UTF-8 bytes, as the parser sees them. */
    private final String delimiter;

    private volatile int bytesPerRow;

    CsvParser(CsvRecords records, Projection projection, Envelope envelope) {
        this.records = records;
        this.layout = records.layout();
        this.projection = projection;
        this.envelope = envelope;
        this.delimiter = new String(layout.delimiter().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        this.bytesPerRow = USUAL_CELL_BYTES * layout.usualCells();
        this.widest = new AtomicInteger(layout.usualCells());
        List<String> names = layout.names();
        Set<Integer> used = new HashSet<>();
        for (Input.Field field : projection.fields()) {
            if (Names.indexOf(field.name(), names) < 0) {
                throw Names.unknownColumn(field.name(), names);
            }
            used.add(Names.indexOf(field.name(), names));
        }
        List<String> kept = new ArrayList<>();
        int[] places = new int[names.size()];
        Arrays.fill(places, -1);
        for (int cell = 0; cell < places.length; cell++) {
            if (projection.usesWholeRow() || used.contains(cell)) {
                places[cell] = kept.size();
                kept.add(names.get(cell));
            }
        }
        this.schema = new Schema(kept);
        this.wanted = new CsvCells.Wanted(layout, new RepeatedHeader(layout), places, kept.size(), projection);
    }

    /** Call it at the end: without a header, a column in use may be one that only a late record has. */
    void requireColumns() {
        List<String> names = layout.names();
        if (widest.get() < names.size()) {
            throw Names.unknownColumn(names.get(names.size() - 1), names.subList(0, widest.get()));
        }
    }

    @Override
    public Parsed parse(Chunk chunk) {
        CsvCells cells = delimiter.length() == 1 && !layout.spacedQuotes() ? parseStrictly(chunk) : null;
        if (cells == null) {
            cells = read(chunk, true, false);
        }
        if (layout.delimiter().equals("\t") && layout.options().quote() == null && cells.hasLineBreakInQuotes()) {
            // Most programs write TSV without quoting, so a quote at the start of a cell may be mere text.
            cells = read(chunk, true, true);
        }
        widest.accumulateAndGet(cells.widest, Math::max);
        bytesPerRow = Math.max(1, chunk.length() / (cells.rows() + 1));
        Batch batch = projection.project(cells.rows(schema), envelope, cells.origin);
        if (projection.keepsBadRows()) {
            LineOrigin origin = cells.origin;
            ChunkLines lines = new ChunkLines(chunk);
            long end = cells.lines() + 1;
            origin.keep(row -> records.at(lines, origin.lineInChunk(row), origin.lineAfter(row, end)));
            origin.noteUnreadable(cells.unreadable(), batch);
        }
        return new Parsed(
                batch,
                cells.origin,
                cells.lines(),
                cells.endedInQuotes() ? "has a quote that does not close. " + QUOTE_ADVICE : null);
    }

    /** FastCSV's strict parser is the fast one. Gives null where only its relaxed one reads the chunk right. */
    private @Nullable CsvCells parseStrictly(Chunk chunk) {
        try {
            CsvCells cells = read(chunk, false, false);
            // The strict parser loses a quoted cell that holds a lone carriage return and ends its record.
            return cells.spaceBeforeQuote || hasLoneCarriageReturn(chunk, cells.hasLineBreakInQuotes()) ? null : cells;
        } catch (BadLine e) {
            return null;
        }
    }

    /** A loss in an earlier line shows in the count of lines, so mostly the last line alone needs a look. */
    private static boolean hasLoneCarriageReturn(Chunk chunk, boolean inAnyLine) {
        byte[] bytes = chunk.bytes();
        for (int at = chunk.length() - 2; at >= 0 && (inAnyLine || bytes[at] != '\n'); at--) {
            if (bytes[at] == '\r' && bytes[at + 1] != '\n') {
                return true;
            }
        }
        return false;
    }

    private CsvCells read(Chunk chunk, boolean relaxed, boolean looksAtAll) {
        ByteChars chars = new ByteChars(chunk);
        int expectedRows = chunk.length() / bytesPerRow * 9 / 8 + 2;
        CsvCells cells = new CsvCells(chars, wanted, expectedRows, looksAtAll);
        ChunkLines lines = new ChunkLines(chunk);
        while (!readsToEnd(cells, chars, relaxed)) {
            long line = cells.currentLine();
            if (!relaxed || !projection.keepsBadRows() || !records.isBroken(lines.text(line, line + 1))) {
                throw new BadLine(
                        line, "has a quote that does not close, or text after a closing quote. " + QUOTE_ADVICE);
            }
            cells.skipLine("has text after a closing quote. " + QUOTE_ADVICE);
            chars.restartAt(lines.startOf(line + 1));
        }
        return cells;
    }

    /** False if the parser stops at a quote. */
    private boolean readsToEnd(CsvCells cells, ByteChars chars, boolean relaxed) {
        CsvReader<Void> reader = layout.options()
                .reader(delimiter)
                .trimWhitespacesAroundQuotes(relaxed)
                .build(cells, chars);
        try {
            // The handler keeps each record itself, so asking for one reads them all.
            reader.forEach(record -> {});
            return true;
        } catch (CsvParseException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            if (e.getCause() instanceof RuntimeException other && !(other instanceof CsvParseException)) {
                throw other;
            }
            return false;
        }
    }
}
