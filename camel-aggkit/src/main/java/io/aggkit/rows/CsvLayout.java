package io.aggkit.rows;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * What the opening lines of a CSV text showed.
 *
 * @param title the first cell of the line above the header, or nothing
 * @param subtotals the opening rows that prove to be totals of those above them
 * @param header without cells if there is none; the rows begin at its {@code next} line
 * @param names of the columns that every row has, in order
 * @param usualCells how many cells the header has, or else the widest opening record
 * @param mostColumns how many cells of a record may be filled
 * @param mostCells how many it may have
 * @param spacedQuotes whether a space stands before an opening quote
 * @param hasComments whether comments stand above the header
 * @param hintsAtCommas whether something speaks for decimal commas
 */
record CsvLayout(
        CsvOptions options,
        String delimiter,
        String title,
        CsvLine header,
        List<CsvLine> subtotals,
        List<String> names,
        int usualCells,
        int mostColumns,
        int mostCells,
        boolean spacedQuotes,
        boolean hasComments,
        boolean hintsAtCommas) {
    /** The record that begins at this place and line; without cells if it is not CSV. */
    CsvLine recordAt(Chunk chunk, int offset, long line) {
        Reader text = new InputStreamReader(
                new ByteArrayInputStream(chunk.bytes(), offset, chunk.length() - offset), StandardCharsets.UTF_8);
        try {
            CsvRecord record = options.records(delimiter, text).iterator().next();
            return new CsvLine(line, line + CsvOpening.linesOf(record), false, options.cellsOf(record));
        } catch (CsvParseException e) {
            return new CsvLine(line, line + 1, false, List.of());
        }
    }
}
