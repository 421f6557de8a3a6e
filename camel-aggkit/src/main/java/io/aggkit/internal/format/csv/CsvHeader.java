package io.aggkit.internal.format.csv;

import io.aggkit.AggkitException;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.SpelledNumber;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the delimiter and the columns of a CSV text in its opening lines. */
final class CsvHeader {
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");

    /** For a text of one column. No text holds it. */
    private static final String NO_DELIMITER = "\u001f";

    private static final Pattern SEPARATOR_LINE =
            Pattern.compile("(?i)\"?sep=([^\\r\\n\"])\"?[,;\\t ]*(?:\\r\\n?|\\n|\\z)");
    private static final Pattern POSITIONAL = Pattern.compile("c([1-9][0-9]{0,8})");

    private final CsvOptions options;
    private final boolean isTsv;
    private final List<String> used;
    private final List<String> named;
    private final Conventions conventions;

    CsvHeader(CsvOptions options, boolean isTsv, Projection projection) {
        this.options = options;
        this.isTsv = isTsv;
        this.used = projection.fields().stream()
                .map(field -> Names.loose(field.name()))
                .toList();
        this.named =
                used.stream().filter(POSITIONAL.asMatchPredicate().negate()).toList();
        this.conventions = projection.conventions();
    }

    /** Whether the text has lines enough, besides empty ones and those that may be comments. */
    boolean canTellFrom(String text) {
        String mark = String.valueOf(Objects.requireNonNullElse(options.comment(), '#'));
        return text.lines()
                .filter(line -> !line.isBlank() && !line.startsWith(mark))
                .skip(CsvOpening.RECORDS)
                .findAny()
                .isPresent();
    }

    /**
     * Null if the text has no record.
     *
     * @param linesAbove how many lines of the file come before the text
     */
    @Nullable
    CsvLayout find(String opening, long linesAbove) {
        Matcher separator = SEPARATOR_LINE.matcher(opening);
        boolean namesSeparator = separator.lookingAt();
        String text = namesSeparator ? opening.substring(separator.end()) : opening;
        long above = linesAbove + (namesSeparator ? 1 : 0);
        String known = options.delimiter() != null
                ? options.delimiter()
                : namesSeparator ? separator.group(1) : isTsv ? "\t" : null;
        CsvOpening.Header header = best(text, above, known != null ? List.of(known) : DELIMITERS);
        if (header == null) {
            return null;
        }
        boolean isProved = namesSeparator && options.delimiter() == null;
        if (known != null && !isProved && options.hasHeader() && !(isTsv && "\t".equals(options.delimiter()))) {
            requireDelimiter(header, text, above);
        }
        return layout(header, known != null, text);
    }

    /** The same, for records that came in cells. */
    @Nullable
    CsvLayout find(List<CsvLine> lines) {
        CsvOpening opening = new CsvOpening(lines, NO_DELIMITER, options, conventions, named);
        return opening.records.isEmpty() ? null : layout(opening.header(), true, "");
    }

    /** @throws AggkitException unless the header is on the line that {@code headerLine} names, if that is set */
    void requireHeaderLine(@Nullable CsvLayout layout) {
        if (options.headerLine() > 0
                && (layout == null || (options.hasHeader() && layout.header().number() != options.headerLine()))) {
            throw new AggkitException("Option headerLine names line " + options.headerLine()
                    + ", but that is empty, a comment, or past the end");
        }
    }

    private CsvOpening.@Nullable Header best(String text, long linesAbove, List<String> delimiters) {
        return delimiters.stream()
                .filter(delimiter ->
                        options.allows(delimiter) && (delimiter.equals(delimiters.get(0)) || text.contains(delimiter)))
                .map(delimiter -> new CsvOpening(text, linesAbove, delimiter, options, conventions, named))
                .filter(opening -> !opening.records.isEmpty())
                .map(CsvOpening::header)
                .max(Comparator.comparingLong(CsvOpening.Header::held)
                        .thenComparingLong(CsvOpening.Header::support)
                        .thenComparingLong(header -> -header.line().number())
                        .thenComparingInt(header -> header.line().cells().size()))
                .orElse(null);
    }

    private void requireDelimiter(CsvOpening.Header header, String text, long linesAbove) {
        CsvOpening.Header other = header.line().cells().size() > 1 ? null : best(text, linesAbove, DELIMITERS);
        boolean isAnother =
                other != null && other.line().cells().size() > 1 && other.held() >= header.held() && other.rival() == 0;
        if (other != null && isAnother) {
            throw new AggkitException("The header has no " + nameOf(header.opening().delimiter) + ", but "
                    + nameOf(other.opening().delimiter)
                    + " between its names. Set delimiter to that; for the result's delimiter, set outputDelimiter");
        }
    }

    private static String nameOf(String delimiter) {
        return delimiter.equals("\t") ? "tab" : "'" + delimiter + "'";
    }

    private CsvLayout layout(CsvOpening.Header header, boolean knowsDelimiter, String text) {
        if (header.rival() > 0) {
            long other = header.line().number();
            throw new AggkitException("Line " + Math.min(other, header.rival()) + " and line "
                    + Math.max(other, header.rival()) + " could both be the header. Set headerLine to the one that is");
        }
        List<CsvLine> records = header.opening().records;
        List<CsvLine> data = records.subList(header.record() + (options.hasHeader() ? 1 : 0), records.size());
        CsvLine names = options.hasHeader()
                ? header.line()
                : new CsvLine(0, header.line().number(), false, List.of());
        int widest = data.stream().mapToInt(line -> line.cells().size()).max().orElse(0);
        int maxColumns = conventions.limits().maxColumns();
        int cells = options.hasHeader() ? names.cells().size() : widest;
        if (cells > maxColumns) {
            throw BadLine.overLimit(header.line().number(), "has more columns than", "maxColumns", maxColumns);
        }
        int mostColumns = options.hasHeader() ? cells : maxColumns;
        // Unnamed columns at the end belong to the rows that fill them.
        int width = options.hasHeader()
                ? Math.max(
                        names.extent(),
                        Math.min(
                                cells,
                                data.stream().mapToInt(CsvLine::extent).max().orElse(0)))
                : cells;
        int lastUsed = used.stream()
                .map(POSITIONAL::matcher)
                .filter(Matcher::matches)
                .filter(name -> !names.names().contains(name.group()))
                .mapToInt(name -> Integer.parseInt(name.group(1)))
                .filter(place -> place <= mostColumns)
                .max()
                .orElse(0);
        // Some programs end each record, but not the header, with a delimiter.
        boolean endsWithDelimiter = options.hasHeader()
                && data.size() > 1
                && data.stream().allMatch(line -> line.cells().size() == cells + 1 && line.extent() <= cells);
        String delimiter = knowsDelimiter || cells > 1 ? header.opening().delimiter : delimiterOfOneColumn(data);
        List<String> all = new ArrayList<>(names.cells().subList(0, names.extent()));
        all.addAll(Collections.nCopies(Math.max(width, lastUsed) - all.size(), ""));
        for (CsvLine line : data) {
            RepeatedHeader.requireSameOrder(line, names);
        }
        String title =
                header.record() == 0 ? "" : records.get(header.record() - 1).cell(0);
        return new CsvLayout(
                options,
                delimiter,
                title,
                names,
                options.footerLines() == 0 ? List.of() : CsvFooter.subtotals(data, names),
                numbered(all),
                cells,
                mostColumns,
                mostColumns + (endsWithDelimiter ? 1 : 0),
                hasSpaceBeforeOpeningQuote(text),
                header.opening().hasComments,
                delimiter.equals(";") || hasDecimalComma(data));
    }

    /** Names the unnamed by their place, and numbers those that stand twice. */
    private List<String> numbered(List<String> cells) {
        Map<String, Integer> counts = new HashMap<>();
        cells.forEach(cell -> counts.merge(cell, 1, Integer::sum));
        Set<String> taken = new HashSet<>(cells);
        Map<String, Integer> numbers = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (String cell : cells) {
            int number = numbers.merge(cell, 1, Integer::sum);
            boolean twice = !cell.isEmpty() && counts.getOrDefault(cell, 0) > 1;
            if (twice && used.contains(Names.loose(cell))) {
                throw new AggkitException("The column " + Values.quote(cell) + " stands twice. Write "
                        + Values.quote(cell + "_1") + " for the first, or " + Values.quote(cell + "_2"));
            }
            String name = cell;
            if (cell.isEmpty() || (twice && (number > 1 || used.contains(Names.loose(cell + "_1"))))) {
                name = cell.isEmpty() ? Shape.positionalName(names.size()) : cell + "_" + number;
                while (!taken.add(name)) {
                    name += "_";
                }
            }
            names.add(name);
        }
        return names;
    }

    private static boolean hasDecimalComma(List<CsvLine> data) {
        return data.stream()
                .flatMap(line -> line.cells().stream())
                .anyMatch(cell -> cell.indexOf(',') >= 0 && SpelledNumber.provedMark(cell) == ',');
    }

    private boolean hasSpaceBeforeOpeningQuote(String text) {
        boolean opens = true;
        for (int at = text.indexOf(options.quoteMark());
                at >= 0;
                at = text.indexOf(options.quoteMark(), at + 1), opens = !opens) {
            if (opens && at > 0 && text.charAt(at - 1) == ' ') {
                return true;
            }
        }
        return false;
    }

    /** A header of one column uses no delimiter, and the commas below it may all be decimal marks. */
    private String delimiterOfOneColumn(List<CsvLine> data) {
        List<String> split = data.stream()
                .filter(line -> line.cells().size() > 1)
                .map(line -> String.join(",", line.cells()))
                .toList();
        boolean decimals = !split.isEmpty() && split.stream().allMatch(CsvOpening.DECIMAL_COMMA.asMatchPredicate());
        return decimals || options.headerLine() > 0 ? NO_DELIMITER : ",";
    }
}
