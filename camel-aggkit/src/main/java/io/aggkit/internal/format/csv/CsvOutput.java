package io.aggkit.internal.format.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.aggkit.internal.format.OutputColumns;
import io.aggkit.internal.format.TextOutput;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.SpelledNumber;
import io.aggkit.internal.value.Values;
import java.io.IOException;
import java.io.Writer;
import java.util.Collection;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CSV with a header, in which text stays text when a spreadsheet opens it. */
public final class CsvOutput implements TextOutput {
    private static final String FORMULA_STARTS = "=+-@\t\r\uff1d\uff0b\uff0d\uff20";
    private static final Pattern SIGNED_NUMBER = Pattern.compile("[-+](?:[0-9.,]*+(?<=[0-9])(?:[eE][-+]?[0-9]++)?)?");

    private static final Pattern DECIMAL_COMMA = Pattern.compile("-?[0-9]++,[0-9]++");

    /** With a space after its first digits, it is no formula. */
    private static final Pattern PHONE_NUMBER = Pattern.compile("\\+[0-9]++ [0-9(][-0-9 ()./]*+");

    private final CsvWriter out;
    private final Style style;
    private final OutputColumns columns;

    public record Style(char delimiter, char decimalMark, boolean hasHeader, boolean guard) {
        public Style withoutHeader() {
            return new Style(delimiter, decimalMark, false, guard);
        }

        /** @param conventions those of the input */
        public static Style of(Definition definition, Conventions conventions) {
            char delimiter = Stream.of(Option.OUTPUT_DELIMITER, Option.DELIMITER)
                    .map(option -> CsvOptions.delimiter(definition, option))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(",")
                    .charAt(0);
            String usual = conventions.decimalMark() == ',' && delimiter != ',' ? "," : ".";
            return new Style(
                    delimiter,
                    Objects.requireNonNullElse(definition.get(Option.OUTPUT_DECIMAL_MARK), usual)
                            .charAt(0),
                    definition.flag(Option.OUTPUT_HEADER),
                    definition.flag(Option.FORMULA_GUARD));
        }
    }

    /** @param names the header; if there are none, the first row's */
    public CsvOutput(Writer target, Style style, Collection<String> names) {
        this.out = CsvWriter.builder()
                .fieldSeparator(style.delimiter)
                .commentCharacter(style.delimiter == '#' ? '\ufffe' : '#')
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new QuoteStrategy() {
                    /** Readers trim a bare cell, and a spreadsheet may split it at another delimiter than ours. */
                    @Override
                    public boolean quoteValue(int line, int place, String cell) {
                        return cell.indexOf(';') >= 0
                                || cell.indexOf('\t') >= 0
                                || (cell.indexOf(',') >= 0
                                        && !DECIMAL_COMMA.matcher(cell).matches())
                                || Conventions.trim(cell).length() < cell.length();
                    }
                })
                .build(target);
        this.style = style;
        this.columns = new OutputColumns(names, "CSV", this::writeHeader);
    }

    private void writeHeader(Collection<String> names) {
        if (style.hasHeader) {
            out.writeRecord(names.stream().map(this::guarded).toList());
        }
    }

    @Override
    public void write(@Nullable Object row) {
        @Nullable Object[] values = columns.cellsOf(row);
        String[] cells = new String[values.length];
        for (int place = 0; place < cells.length; place++) {
            Object value = values[place];
            if (value != null) {
                cells[place] = value instanceof Number
                        ? Values.text(value).replace('.', style.decimalMark)
                        : guarded(Values.text(value));
            }
        }
        out.writeRecord(cells);
    }

    private String guarded(String text) {
        String start = text.startsWith("\t") || text.startsWith("\r") ? text : Conventions.trim(text);
        boolean formula = style.guard
                && !start.isEmpty()
                && FORMULA_STARTS.indexOf(start.charAt(0)) >= 0
                && !SIGNED_NUMBER.matcher(start).matches()
                && !PHONE_NUMBER.matcher(start).matches()
                && !SpelledNumber.isOne(start);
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
