package io.aggkit.rows;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.aggkit.value.Batch;
import io.aggkit.value.Envelope;
import io.aggkit.value.Input;
import io.aggkit.value.Names;
import io.aggkit.value.Projection;
import io.aggkit.value.RowColumn;
import io.aggkit.value.Schema;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the chunks of one CSV text, and keeps only the columns in use. */
final class CsvParser implements ChunkParser {
    private static final int USUAL_CELL_BYTES = 8;

    private final CsvLayout layout;
    private final Projection projection;
    private final Envelope envelope;
    private final Schema schema;
    /** For each cell of a record, its place among the kept ones, or -1. */
    private final int[] places;
    /** The delimiter's UTF-8 bytes, as the parser sees them. */
    private final String delimiter;

    private volatile int bytesPerRow;

    CsvParser(CsvLayout layout, Projection projection, Envelope envelope) {
        this.layout = layout;
        this.projection = projection;
        this.envelope = envelope;
        this.delimiter = new String(layout.delimiter().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        this.bytesPerRow = USUAL_CELL_BYTES * layout.cellsAllowed();
        List<String> names = layout.names();
        Set<Integer> used = new HashSet<>();
        for (Input.Field field : projection.fields()) {
            if (Names.indexOf(field.name(), names) < 0) {
                throw Names.unknownColumn(field.name(), names);
            }
            used.add(Names.indexOf(field.name(), names));
        }
        List<String> kept = new ArrayList<>();
        places = new int[names.size()];
        Arrays.fill(places, -1);
        for (int cell = 0; cell < places.length; cell++) {
            if (projection.readsWholeRow() || used.contains(cell)) {
                places[cell] = kept.size();
                kept.add(names.get(cell));
            }
        }
        this.schema = new Schema(kept);
    }

    @Override
    public Parsed parse(Chunk chunk) {
        CsvCells cells = delimiter.length() == 1 && !layout.spacedQuotes() ? parseStrictly(chunk) : null;
        if (cells == null) {
            cells = read(chunk, true);
        }
        bytesPerRow = Math.max(1, chunk.length() / (cells.rows() + 1));
        Batch batch =
                projection.project(new RowColumn(schema, cells.columns(), cells.rows()), envelope, cells.origin());
        return new Parsed(
                batch, cells.origin(), cells.lines(), cells.endedInQuotes() ? "has a quote that does not close" : null);
    }

    /** FastCSV's strict parser is the fast one. Gives null where only its relaxed one reads the chunk right. */
    private @Nullable CsvCells parseStrictly(Chunk chunk) {
        try {
            CsvCells cells = read(chunk, false);
            // The strict parser loses a quoted cell that holds a lone carriage return and ends its record.
            return cells.hasSpaceBeforeQuote() || (cells.hasLineBreakInQuotes() && hasLoneCarriageReturn(chunk))
                    ? null
                    : cells;
        } catch (BadLine e) {
            return null;
        }
    }

    private static boolean hasLoneCarriageReturn(Chunk chunk) {
        byte[] bytes = chunk.bytes();
        for (int at = 0; at < chunk.length(); at++) {
            if (bytes[at] == '\r' && (at + 1 == chunk.length() || bytes[at + 1] != '\n')) {
                return true;
            }
        }
        return false;
    }

    private CsvCells read(Chunk chunk, boolean relaxed) {
        ByteChars chars = new ByteChars(chunk);
        int expectedRows = chunk.length() / bytesPerRow * 9 / 8 + 2;
        CsvCells cells = new CsvCells(
                chars, places, schema.names().size(), layout.cellsAllowed(), projection.conventions(), expectedRows);
        CsvReader<Void> reader = CsvOpening.reader(delimiter)
                .trimWhitespacesAroundQuotes(relaxed)
                .maxBufferSize(Integer.MAX_VALUE / 2)
                .build(cells, chars);
        try {
            // The handler keeps each record itself, so asking for one reads them all.
            reader.forEach(record -> {});
            return cells;
        } catch (CsvParseException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            if (e.getCause() instanceof RuntimeException other
                    && !(other instanceof BadLine || other instanceof CsvParseException)) {
                throw other;
            }
            throw e.getCause() instanceof BadLine fault
                    ? fault
                    : new BadLine(
                            cells.currentLine(),
                            "has a quote that does not close, or text after a closing quote."
                                    + " Inside quotes, a quote is written twice");
        }
    }
}
