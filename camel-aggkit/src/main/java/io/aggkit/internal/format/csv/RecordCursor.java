package io.aggkit.internal.format.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.aggkit.internal.format.Chunk;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Reads single records of a chunk once more, whole, by their lines. The lines ascend from call to call. */
final class RecordCursor {
    private final Chunk chunk;
    private final CsvLayout layout;
    private long line = 1;
    private int offset;

    RecordCursor(Chunk chunk, CsvLayout layout) {
        this.chunk = chunk;
        this.layout = layout;
    }

    /**
     * A record without cells if it is not CSV.
     *
     * @param number what the record's line is called
     */
    CsvLine at(long lineInChunk, long number) {
        offset = Chunk.startOfLine(chunk.bytes(), chunk.length(), offset, lineInChunk - line + 1);
        line = lineInChunk;
        Reader text = new InputStreamReader(
                new ByteArrayInputStream(chunk.bytes(), offset, chunk.length() - offset), StandardCharsets.UTF_8);
        CsvLine none = new CsvLine(number, number + 1, false, List.of());
        try {
            return layout.options().records(layout.delimiter(), text).stream()
                    .findFirst()
                    .map(record -> new CsvLine(
                            number,
                            number + CsvOpening.linesOf(record),
                            false,
                            layout.options().cellsOf(record)))
                    .orElse(none);
        } catch (CsvParseException e) {
            return none;
        }
    }
}
