package io.aggkit.rows;

import io.aggkit.value.Limits;
import io.aggkit.value.Names;
import io.aggkit.value.Projection;
import io.aggkit.value.Shape;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the delimiter and the header of a CSV text in its opening lines. */
final class CsvHeader {
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?[0-9][0-9.]*,[0-9]+");

    private final @Nullable String declaredDelimiter;
    private final boolean hasHeader;
    private final List<String> used;
    private final Limits limits;

    private record Candidate(CsvOpening opening, int record, long columnsHeld) {
        CsvOpening.Line line() {
            return opening.records.get(record);
        }
    }

    CsvHeader(@Nullable String delimiter, boolean hasHeader, Projection projection) {
        this.declaredDelimiter = delimiter;
        this.hasHeader = hasHeader;
        this.used = projection.fields().stream()
                .map(field -> Names.loose(field.name()))
                .toList();
        this.limits = projection.conventions().limits();
    }

    /** Null if the text has no record. */
    @Nullable
    CsvLayout find(String text) {
        Comparator<Candidate> better = Comparator.comparingLong(Candidate::columnsHeld)
                .thenComparingLong(candidate -> candidate.opening.support(candidate.record))
                .thenComparingLong(candidate -> -candidate.line().number())
                .thenComparingInt(candidate -> candidate.line().cells().size());
        Stream<String> delimiters = declaredDelimiter != null
                ? Stream.of(declaredDelimiter)
                : DELIMITERS.stream().filter(delimiter -> delimiter.equals(",") || text.contains(delimiter));
        return delimiters
                .map(delimiter -> new CsvOpening(text, delimiter))
                .filter(opening -> !opening.records.isEmpty())
                .map(this::headerOf)
                .max(better)
                .map(header -> layout(header, text))
                .orElse(null);
    }

    /** The first record that holds the most columns in use, and is no title. */
    private Candidate headerOf(CsvOpening opening) {
        Candidate best = new Candidate(opening, 0, hasHeader ? held(opening.records.get(0)) : 0);
        for (int record = 1; hasHeader && record < opening.records.size(); record++) {
            boolean afterTitle = opening.isTitle(best.record);
            if (best.columnsHeld == used.size() && !afterTitle) {
                break;
            }
            long held = held(opening.records.get(record));
            if (held > best.columnsHeld || (held == best.columnsHeld && afterTitle)) {
                best = new Candidate(opening, record, held);
            }
        }
        return best;
    }

    private long held(CsvOpening.Line line) {
        Set<String> names = line.cells().stream().map(Names::loose).collect(Collectors.toSet());
        return used.stream().filter(names::contains).count();
    }

    private CsvLayout layout(Candidate header, String text) {
        List<CsvOpening.Line> data =
                header.opening.records.subList(header.record + (hasHeader ? 1 : 0), header.opening.records.size());
        List<String> cells = hasHeader ? header.line().cells() : List.of();
        int cellsAllowed = hasHeader
                ? cells.size()
                : data.stream().mapToInt(line -> line.cells().size()).max().orElse(0);
        if (cellsAllowed > limits.maxColumns()) {
            throw BadLine.overLimit(header.line().number(), "has more columns than", "maxColumns", limits.maxColumns());
        }
        int width = cellsAllowed;
        while (hasHeader && cells.get(width - 1).isEmpty() && isBlankThroughout(data, width - 1)) {
            width--;
        }
        // Some programs end each record, but not the header, with a delimiter.
        if (data.size() > 1
                && data.stream().allMatch(line -> line.cells().size() == cells.size() + 1)
                && isBlankThroughout(data, cells.size())) {
            cellsAllowed++;
        }
        List<String> names = IntStream.range(0, width)
                .mapToObj(place ->
                        hasHeader && !cells.get(place).isEmpty() ? cells.get(place) : Shape.positionalName(place))
                .toList();
        return new CsvLayout(
                delimiterOf(header.opening, cellsAllowed, data),
                names,
                cellsAllowed,
                hasHeader ? header.line().next() : 1,
                hasSpaceBeforeOpeningQuote(text));
    }

    private static boolean hasSpaceBeforeOpeningQuote(String text) {
        boolean opens = true;
        for (int at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1), opens = !opens) {
            if (opens && at > 0 && text.charAt(at - 1) == ' ') {
                return true;
            }
        }
        return false;
    }

    private static boolean isBlankThroughout(List<CsvOpening.Line> data, int place) {
        return data.stream()
                .allMatch(line ->
                        place >= line.cells().size() || line.cells().get(place).isEmpty());
    }

    /** A header of one column uses no delimiter, and the commas below it may all be decimal marks. */
    private String delimiterOf(CsvOpening opening, int width, List<CsvOpening.Line> data) {
        if (declaredDelimiter != null || width > 1) {
            return opening.delimiter;
        }
        List<String> split = data.stream()
                .filter(line -> line.cells().size() > 1)
                .map(line -> String.join(opening.delimiter, line.cells()))
                .toList();
        return !split.isEmpty() && split.stream().allMatch(DECIMAL_COMMA.asMatchPredicate()) ? ";" : ",";
    }
}
