package io.aggkit.rows;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Conventions;
import io.aggkit.value.Shape;
import io.aggkit.value.Values;
import java.io.IOException;
import java.io.Writer;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header, in which text stays text when a spreadsheet opens it. */
final class CsvOutput implements TextOutput {
    private static final String FORMULA_STARTS = "=+-@\t\r\uff1d\uff0b\uff0d\uff20";
    private static final Pattern SIGNED_NUMBER = Pattern.compile("[-+](?:[0-9.,]*+(?<=[0-9])(?:[eE][-+]?[0-9]++)?)?");

    private final CsvWriter out;
    private final boolean guard;
    private final Map<String, Integer> places = new LinkedHashMap<>();

    /** @param columns the header; if there are none, the first row's */
    CsvOutput(Writer target, char delimiter, boolean guard, Collection<String> columns) {
        this.out = CsvWriter.builder()
                .fieldSeparator(delimiter)
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new QuoteStrategy() {
                    /** Readers trim a bare cell, and a spreadsheet may split it at another delimiter than ours. */
                    @Override
                    public boolean quoteValue(int line, int place, String cell) {
                        return cell.indexOf(';') >= 0
                                || cell.indexOf('\t') >= 0
                                || cell.indexOf(',') >= 0
                                || Conventions.trim(cell).length() < cell.length();
                    }
                })
                .build(target);
        this.guard = guard;
        writeHeader(columns);
    }

    static Collection<String> columnsOf(Iterable<@Nullable Object> rows) {
        Set<String> columns = new LinkedHashSet<>();
        rows.forEach(row -> Shape.of(row).forEach(row, (name, value) -> columns.add(name)));
        return columns;
    }

    private void writeHeader(Collection<String> columns) {
        columns.forEach(name -> places.put(name, places.size()));
        if (!columns.isEmpty()) {
            out.writeRecord(columns.stream().map(this::guarded).toList());
        }
    }

    @Override
    public void write(@Nullable Object row) {
        if (places.isEmpty()) {
            writeHeader(columnsOf(Collections.singletonList(row)));
        }
        String[] cells = new String[places.size()];
        Shape.of(row).forEach(row, (name, value) -> {
            Integer place = places.get(name);
            if (place == null) {
                throw new AggkitException(
                        "A row has the column " + Values.quote(name) + ", which the CSV header that is already"
                                + " written lacks. Leave outputType=StreamList out, or use outputFormat=jsonl");
            }
            if (value != null) {
                cells[place] = value instanceof Number ? Values.text(value) : guarded(Values.text(value));
            }
        });
        out.writeRecord(cells);
    }

    private String guarded(String text) {
        String start = text.startsWith("\t") || text.startsWith("\r") ? text : Conventions.trim(text);
        boolean formula = guard
                && !start.isEmpty()
                && FORMULA_STARTS.indexOf(start.charAt(0)) >= 0
                && !SIGNED_NUMBER.matcher(start).matches();
        return formula ? "'" + text : text;
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public void end() throws IOException {
        out.flush();
    }
}
