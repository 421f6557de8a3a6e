package io.aggkit.rows;

import java.util.List;

/**
 * What the opening lines of a CSV text showed.
 *
 * @param names of the columns, in order
 * @param cellsAllowed how many cells a record may have; those after the named columns must be blank
 * @param firstLine the line after the header
 * @param spacedQuotes whether a space stands before an opening quote
 */
record CsvLayout(String delimiter, List<String> names, int cellsAllowed, long firstLine, boolean spacedQuotes) {}
