package io.aggkit.internal.format.csv;

import io.aggkit.internal.option.Option;
import java.util.List;
import java.util.Map;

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
    Map<Option, String> settingsOfHeader() {
        return header.cells().isEmpty()
                ? Map.of(Option.HEADER, "false")
                : Map.of(Option.HEADER_LINE, String.valueOf(header.number()));
    }
}
