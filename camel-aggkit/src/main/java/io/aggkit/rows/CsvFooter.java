package io.aggkit.rows;

import io.aggkit.value.AggkitException;
import io.aggkit.value.SpelledNumber;
import io.aggkit.value.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which of the last rows of a CSV text look like a line of totals, or like a note below the table. */
final class CsvFooter {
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
            } else if (line.filled() > 1 && line.cells().stream().anyMatch(SpelledNumber::isOne)) {
                break;
            }
        }
        return faults;
    }

    private static @Nullable String labelOfTotal(CsvLine line, boolean setApart, CsvLayout layout) {
        String word = line.cells().stream()
                .filter(cell -> !cell.isEmpty() && !CsvLine.isFigure(cell))
                .findFirst()
                .orElse("");
        Matcher label = LABEL.matcher(word);
        if (!label.matches()) {
            return null;
        }
        boolean hasTotal =
                line.hasFigure() || (line.filled() == 1 && (layout.usualCells() > 1 || word.matches(".*[0-9].*")));
        return hasTotal && (setApart || PLAIN_REST.matcher(label.group("rest")).matches()) ? word : null;
    }

    /** It fills only its first cell, and two of these hold: it has no other, is set apart, reads like a sentence. */
    private static boolean isNote(CsvLine line, boolean setApart, CsvLayout layout) {
        String text = line.cell(0);
        boolean isSentence = text.contains(": ") || text.split(" ", -1).length >= WORDS_OF_A_NOTE;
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
