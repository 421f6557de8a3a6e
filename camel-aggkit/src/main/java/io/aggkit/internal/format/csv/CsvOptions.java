package io.aggkit.internal.format.csv;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import io.aggkit.AggkitException;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Values;
import java.io.Reader;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a definition says that CSV is written.
 *
 * @param headerLine 0 unless it is set
 * @param footerLines {@link #UNSET} unless it is set
 * @param comment {@link #NONE} if no line is a comment; null unless it is set, as is {@code quote}
 */
public record CsvOptions(
        @Nullable String delimiter,
        boolean hasHeader,
        int headerLine,
        int footerLines,
        @Nullable Character comment,
        @Nullable Character quote,
        @Nullable Character escape) {
    static final int UNSET = -1;

    /** No text holds it. */
    static final char NONE = '\uffff';

    public static CsvOptions of(Definition definition) {
        CsvOptions options = new CsvOptions(
                delimiter(definition, Option.DELIMITER),
                definition.flag(Option.HEADER),
                (int) definition.number(Option.HEADER_LINE, 0),
                (int) definition.number(Option.FOOTER_LINES, UNSET),
                mark(definition, Option.COMMENT),
                mark(definition, Option.QUOTE),
                mark(definition, Option.ESCAPE));
        List<String> marks = Stream.of(options.delimiter, options.comment, options.quoteMark(), options.escape)
                .filter(mark -> mark != null && !mark.equals(NONE))
                .map(String::valueOf)
                .toList();
        if (Set.copyOf(marks).size() < marks.size()) {
            throw new AggkitException(
                    "Options delimiter, quote, escape and comment have to differ. A quote that is written twice needs no escape");
        }
        return options;
    }

    static @Nullable String delimiter(Definition definition, Option option) {
        String delimiter = definition.get(option);
        if (delimiter == null) {
            return null;
        }
        if (delimiter.equalsIgnoreCase("tab") || delimiter.equals("\\t")) {
            return "\t";
        }
        if (delimiter.length() != 1 || "\"\r\n".contains(delimiter)) {
            throw new AggkitException(
                    "Option " + option + " takes one character, or tab, not " + Values.quote(delimiter));
        }
        return delimiter;
    }

    private static @Nullable Character mark(Definition definition, Option option) {
        String mark = definition.get(option);
        if (mark == null || mark.equalsIgnoreCase("none")) {
            return mark == null ? null : NONE;
        }
        if (!mark.matches("\\p{Punct}")) {
            throw new AggkitException(
                    "Option " + option + " takes one punctuation mark, or none, not " + Values.quote(mark));
        }
        return mark.charAt(0);
    }

    char quoteMark() {
        return quote == null ? Objects.requireNonNull(Option.QUOTE.usual()).charAt(0) : quote;
    }

    /** Whether a record that begins with this cell is skipped. */
    public boolean isComment(String firstCell) {
        return skipsComments() && firstCell.startsWith(String.valueOf(comment));
    }

    boolean skipsComments() {
        return comment != null && comment != NONE;
    }

    boolean hasEscapes() {
        return escape != null && escape != NONE;
    }

    /** Whether a record can be parted there. */
    boolean allows(String separator) {
        return Stream.of(comment, quoteMark(), escape).map(String::valueOf).noneMatch(separator::equals);
    }

    CsvReader.CsvReaderBuilder reader(String separator) {
        CsvReader.CsvReaderBuilder reader = CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(quoteMark())
                .commentCharacter(comment != null && comment != NONE ? comment : '\ufffe')
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(Integer.MAX_VALUE / 2);
        return skipsComments() ? reader.commentStrategy(CommentStrategy.READ) : reader;
    }

    /** For a few records, whose limits the caller checks. */
    CsvReader<CsvRecord> records(String separator, Reader text) {
        return reader(separator)
                .trimWhitespacesAroundQuotes(true)
                .build(
                        CsvRecordHandler.builder()
                                .maxFields(Integer.MAX_VALUE)
                                .maxFieldSize(Integer.MAX_VALUE)
                                .maxRecordSize(Integer.MAX_VALUE)
                                .build(),
                        text);
    }

    List<String> cellsOf(CsvRecord record) {
        return record.getFields().stream()
                .map(cell -> Conventions.trim(hasEscapes() ? Escapes.restore(cell) : cell))
                .toList();
    }
}
