package io.aggkit.rows;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.aggkit.value.Conventions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The first records of a CSV text as one delimiter splits them, and which of them are titles above the header. */
final class CsvOpening {
    static final int RECORDS = 60;
    private static final Pattern FIGURE = Pattern.compile("[-+]?[0-9.,][-0-9.,:/T ]*+");

    final String delimiter;
    final List<Line> records = new ArrayList<>();
    private final int usualWidth;

    /** A record that is not blank, from its first line up to, but without, {@code next}. */
    record Line(long number, long next, List<String> cells) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        boolean hasFigure() {
            return cells.stream().anyMatch(cell -> FIGURE.matcher(cell).matches());
        }
    }

    CsvOpening(String text, String delimiter) {
        this.delimiter = delimiter;
        for (long skipped = 0; skipped >= 0 && records.size() < RECORDS; ) {
            skipped = read(text, skipped);
        }
        Map<Integer, Long> widths =
                records.stream().collect(Collectors.groupingBy(line -> line.cells.size(), Collectors.counting()));
        usualWidth = widths.entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    static CsvReader.CsvReaderBuilder reader(String delimiter) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true);
    }

    /** Gives -1, or how many lines to skip after one that is not CSV, as a title may be. */
    private long read(String text, long skipped) {
        String rest = skipped == 0 ? text : text.lines().skip(skipped).collect(Collectors.joining("\n"));
        long next = skipped + 1;
        try {
            for (CsvRecord record :
                    reader(delimiter).trimWhitespacesAroundQuotes(true).ofCsvRecord(rest)) {
                long number = skipped + record.getStartingLineNumber();
                next = number
                        + record.getFields().stream()
                                .mapToLong(cell -> ("." + cell + ".").lines().count() - 1)
                                .sum()
                        + 1;
                Line line = new Line(
                        number,
                        next,
                        record.getFields().stream().map(Conventions::trim).toList());
                if (line.filled() > 0 && records.add(line) && records.size() == RECORDS) {
                    break;
                }
            }
            return -1;
        } catch (CsvParseException e) {
            records.add(new Line(
                    next,
                    next + 1,
                    List.of(text.lines().skip(next - 1).findFirst().orElse("?"))));
            return next;
        }
    }

    /** How many records from this one on are as wide as it is: more for the right delimiter than for a wrong one. */
    long support(int record) {
        int width = records.get(record).cells.size();
        return width < 2
                ? 0
                : records.stream()
                        .skip(record)
                        .filter(line -> line.cells.size() == width)
                        .count();
    }

    boolean isTitle(int record) {
        if (record + 1 == records.size() || usualWidth < 2) {
            return false;
        }
        Line line = records.get(record);
        Line below = records.get(record + 1);
        if (line.filled() == 1 && !line.cells.get(0).isEmpty()) {
            return records.stream()
                    .skip(record + 1L)
                    .anyMatch(later -> later.filled() > 1
                            && !FIGURE.matcher(later.cells.get(0)).matches());
        }
        if (line.cells.get(0).startsWith("# ")
                && records.get(records.size() - 1).hasFigure()) {
            return records.stream().skip(record + 1L).anyMatch(this::looksLikeHeader);
        }
        boolean setApart = below.number > line.next;
        if (line.filled() < usualWidth
                && !line.cells.get(0).isEmpty()
                && (setApart || line.filled() * 2 <= usualWidth)) {
            return records.stream().skip(record + 1L).anyMatch(this::looksLikeHeader);
        }
        return (setApart || line.filled() < usualWidth)
                && !line.cells.get(0).isEmpty()
                && line.hasFigure()
                && looksLikeHeader(below);
    }

    private boolean looksLikeHeader(Line line) {
        return line.filled() >= usualWidth && !line.hasFigure();
    }
}
