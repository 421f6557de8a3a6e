package io.aggkit.internal.format.csv;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.SpelledNumber;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which of the last rows of a CSV text look like a line of totals, or like a note below the table. */
final class CsvFooter {
    /** One more than a footer can have. */
    static final int LAST_ROWS = 6;

    private static final String TOTAL =
            "(?:(?:grand|sub|overall|gran)[- ]?)?(?:totals?|totale|totaal|totalt|totaux|totales)|sum|sums"
                    + "|(?:gesamt|end|zwischen)?summe|gesamt(?:betrag|ergebnis)?|insgesamt|ergebnis|eindtotaal|sous-total|somme|somma|soma|summa|suma"
                    + "|i alt|yhteens\u00e4|razem|og\u00f3\u0142em|celkem|spolu|\u00f6sszesen|(?:genel )?toplam|\u0438\u0442\u043e\u0433\u043e?|\u0432\u0441\u0435\u0433\u043e"
                    + "|\u5408\u8a08|\u5408\u8ba1|\u603b\u8ba1|\u7e3d\u8a08|\u7dcf\u8a08|\ud569\uacc4";
    private static final Pattern LABEL = Pattern.compile("[-*= ]*(?iu:" + TOTAL + ")(?<rest>(?:[ :(*=].*)?)");

    /** What follows a label is no name, as it is in Total Wine. */
    private static final Pattern PLAIN_REST = Pattern.compile(
            "[ :*=]*|.*:.*| *[(0-9\\p{Ll}\\p{Sc}].*| [A-Z]{3}"
                    + "| (?iu:amounts?|sales|sum|revenue|costs?|value|result|due|all|general|g\u00e9n\u00e9ral|geral|generale|complessivo)");

    private static final Pattern OTHER_LABEL = Pattern.compile(
            "(?iu)(?:\\S+ ){1,2}(?:totals?|ergebnis|summe):?|overall|(?:closing|ending) balance:?|(?:end|schluss)saldo:?");

    /** What may stand between a total and the end. */
    private static final Pattern SUMMARY =
            Pattern.compile("(?i)(?:average|avg|mean|median|count|min(?:imum)?|max(?:imum)?|vat|tax|mwst)\\b.*");

    private static final int WORDS_OF_A_NOTE = 3;

    private CsvFooter() {}

    /** By place among the last rows, the fault that each such row is if it is used. */
    static Map<Integer, AggkitException> find(List<CsvLine> last, CsvLayout layout) {
        Map<Integer, AggkitException> faults = new HashMap<>();
        int declared = Math.max(0, layout.options().footerLines());
        for (int place = last.size() - 1; place >= 0; place--) {
            CsvLine line = last.get(place);
            boolean setApart = place > 0 && line.number() > last.get(place - 1).next();
            String label = labelOfTotal(line, setApart, layout);
            if (label != null || (place > 0 && isNote(line, setApart, layout))) {
                faults.put(
                        place,
                        new AggkitException("Line " + line.number() + ", "
                                + Values.quote(label != null ? label : line.cell(0))
                                + ", looks like " + (label != null ? "a line of totals" : "a note below the table")
                                + ". Set footerLines="
                                + (declared + last.size() - place) + " to drop it, or footerLines=0 to keep it"));
            } else if (line.filled() > 1
                    && !SUMMARY.matcher(wordOf(line)).matches()
                    && line.cells().stream().anyMatch(SpelledNumber::isOne)) {
                break;
            }
        }
        return faults;
    }

    /** The rows that have the label of a total, and a number that is the sum of several rows right above them. */
    static List<CsvLine> subtotals(List<CsvLine> rows, CsvLine header) {
        List<CsvLine> found = new ArrayList<>();
        Map<String, Boolean> isLabel = new HashMap<>();
        int start = 0;
        for (int row = 0; row < rows.size(); row++) {
            CsvLine line = rows.get(row);
            String word = wordOf(line);
            if (isLabel.computeIfAbsent(
                    word,
                    text -> LABEL.matcher(text).matches()
                            || OTHER_LABEL.matcher(text).matches())) {
                List<CsvLine> above = rows.subList(start, row).stream()
                        .filter(other -> !other.names().equals(header.names()))
                        .toList();
                if (above.size() > (found.isEmpty() && !word.matches("(?i)(sub|zwischen|sous).*") ? 1 : 0)
                        && IntStream.range(0, line.extent()).anyMatch(place -> isSum(line, above, place))) {
                    found.add(line);
                    start = row + 1;
                }
            }
        }
        return found;
    }

    private static boolean isSum(CsvLine total, List<CsvLine> rows, int place) {
        return Stream.of('.', ',').anyMatch(mark -> {
            Conventions reading = new Conventions(true, Set.of(), mark, Dates.of(null), Limits.DEFAULT);
            try {
                BigDecimal stated = Numbers.parse(total.cell(place), reading);
                BigDecimal sum = rows.stream()
                        .map(row ->
                                Objects.requireNonNullElse(Numbers.parse(row.cell(place), reading), BigDecimal.ZERO))
                        .reduce(BigDecimal.ZERO, BigDecimal::add);
                return stated != null && stated.signum() != 0 && stated.compareTo(sum) == 0;
            } catch (UnusableValue e) {
                return false;
            }
        });
    }

    /** The fault that the row above a repeated header is, if it is the end of one table or the title of the next. */
    static Optional<AggkitException> findAboveHeader(CsvLine line, CsvLayout layout) {
        boolean isTitle = !layout.title().isEmpty()
                && line.cell(0).replaceAll("\\d", "").equals(layout.title().replaceAll("\\d", ""));
        return isTitle || labelOfTotal(line, false, layout) != null
                ? Optional.of(between(line, isTitle ? "the title of another table" : "a line of totals"))
                : Optional.empty();
    }

    private static AggkitException between(CsvLine line, String what) {
        return new AggkitException("Line " + line.number() + ", " + Values.quote(wordOf(line)) + ", looks like " + what
                + ". Leave such rows out with where, or set footerLines=0 to keep them");
    }

    static AggkitException faultOfSubtotal(CsvLine line) {
        return between(line, "the total of the rows above it");
    }

    private static String wordOf(CsvLine line) {
        return line.cells().stream()
                .filter(cell -> !cell.isEmpty() && !CsvLine.isFigure(cell))
                .findFirst()
                .orElse("");
    }

    private static @Nullable String labelOfTotal(CsvLine line, boolean setApart, CsvLayout layout) {
        String word = wordOf(line);
        if (word.isEmpty()) {
            return setApart
                            && line.cell(0).isEmpty()
                            && !layout.header().cell(0).isEmpty()
                    ? line.cell(line.extent() - 1)
                    : null;
        }
        Matcher label = LABEL.matcher(word);
        // After a date or a number, a longer text is a payee.
        boolean isFirst =
                line.cells().stream().takeWhile(cell -> !cell.equals(word)).allMatch(String::isEmpty);
        boolean isLabel = label.matches()
                ? label.group("rest").matches("[ :*=]*")
                        || (isFirst
                                && (setApart
                                        || PLAIN_REST
                                                .matcher(label.group("rest"))
                                                .matches()))
                : OTHER_LABEL.matcher(word).matches();
        boolean hasTotal =
                line.hasFigure() || (line.filled() == 1 && (layout.usualCells() > 1 || word.matches(".*[0-9].*")));
        return isLabel && hasTotal ? word : null;
    }

    /** It fills only its first cell, and two of these hold: it has no other, is set apart, is a sentence or a rule. */
    private static boolean isNote(CsvLine line, boolean setApart, CsvLayout layout) {
        String text = line.cell(0);
        boolean isSentence = text.codePoints().noneMatch(Character::isLetterOrDigit)
                || text.contains(": ")
                || text.matches("\\(\\d+ \\w+\\)")
                || text.split(" ", -1).length >= WORDS_OF_A_NOTE;
        long signs = Stream.of(line.cells().size() == 1, setApart, isSentence)
                .filter(Boolean::booleanValue)
                .count();
        return layout.options().hasHeader()
                && layout.header().extent() > 1
                && line.extent() == 1
                && !CsvLine.isFigure(text)
                && signs > 1;
    }
}
