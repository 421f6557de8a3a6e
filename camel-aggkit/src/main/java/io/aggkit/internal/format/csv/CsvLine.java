package io.aggkit.internal.format.csv;

import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.SpelledNumber;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A record that is not blank, from its first line up to, but without, {@code next}.
 *
 * @param afterEmpty whether an empty line stands between it and the record before
 */
public record CsvLine(long number, long next, boolean afterEmpty, List<String> cells) {
    private static final Pattern DATE_OR_TIME = Pattern.compile("[0-9][-+0-9.,:/TZ ]*+");
    private static final Pattern YEAR = Pattern.compile("(?:19|20)[0-9]{2}");

    static boolean isFigure(String cell) {
        return DATE_OR_TIME.matcher(cell).matches() || SpelledNumber.isOne(cell);
    }

    long filled() {
        return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** The number of cells up to the last filled one. */
    int extent() {
        int extent = cells.size();
        while (extent > 0 && cells.get(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    String cell(int place) {
        return place < cells.size() ? cells.get(place) : "";
    }

    boolean hasFigure() {
        return cells.stream().anyMatch(CsvLine::isFigure);
    }

    /** Whether it can name columns: it has words, and no figures but years. */
    boolean isWords() {
        List<String> figures = cells.stream().filter(CsvLine::isFigure).toList();
        return figures.size() < filled() && figures.stream().allMatch(YEAR.asMatchPredicate());
    }

    /** Whether it has words, and the other line a figure below one of them. */
    boolean isWordsAbove(CsvLine below, Conventions conventions) {
        return isWords()
                && IntStream.range(0, cells.size())
                        .anyMatch(place -> conventions.clean(cell(place)) != null
                                && !cell(place).isEmpty()
                                && isFigure(below.cell(place))
                                && !(YEAR.matcher(cell(place)).matches()
                                        && YEAR.matcher(below.cell(place)).matches()));
    }

    /** Its cells as names compare, up to the last filled one. */
    List<String> names() {
        return cells.subList(0, extent()).stream()
                .map(cell -> Names.loose(cell.replace("\ufeff", "").replace("\"", "")))
                .toList();
    }
}
