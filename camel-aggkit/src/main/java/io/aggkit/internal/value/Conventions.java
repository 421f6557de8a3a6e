package io.aggkit.internal.value;

import java.time.temporal.Temporal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the data spells missing values, numbers and dates.
 *
 * @param decimalMark {@code '.'}, {@code ','} or {@link #UNDECLARED}
 * @param opening the first rows of the input that is being read
 * @param column the column or expression whose values are being read
 */
public record Conventions(
        boolean blankIsMissing,
        Set<String> missing,
        char decimalMark,
        Dates dates,
        Limits limits,
        OpeningRows opening,
        String column,
        Occasion occasion) {
    public static final char UNDECLARED = 0;
    public static final Conventions DEFAULT =
            new Conventions(true, Set.of(), UNDECLARED, Dates.of(null), Limits.DEFAULT);

    public Conventions(boolean blankIsMissing, Set<String> missing, char decimalMark, Dates dates, Limits limits) {
        this(blankIsMissing, missing, decimalMark, dates, limits, OpeningRows.NONE, "", Occasion.NONE);
    }

    /** For the input that begins with these rows. */
    public Conventions with(OpeningRows rows) {
        return rows.equals(opening)
                ? this
                : new Conventions(blankIsMissing, missing, decimalMark, dates, limits, rows, "", occasion);
    }

    public Conventions on(Occasion other) {
        return other.equals(occasion)
                ? this
                : new Conventions(blankIsMissing, missing, decimalMark, dates, limits, opening, column, other);
    }

    /** For the values of one column or expression. */
    public Conventions of(String name) {
        return opening.equals(OpeningRows.NONE)
                ? this
                : new Conventions(blankIsMissing, missing, decimalMark, dates, limits, opening, name, occasion);
    }

    /** What these leave open is as the earlier step had it. */
    public Conventions after(Conventions earlier) {
        return new Conventions(
                blankIsMissing,
                missing.isEmpty() ? earlier.missing : missing,
                decimalMark == UNDECLARED ? earlier.decimalMark : decimalMark,
                dates.after(earlier.dates),
                limits);
    }

    /** See {@link Dates#parse}. */
    public @Nullable Temporal time(String text) {
        return dates.parse(text, opening, column);
    }

    /** The value, or null if it is missing. */
    public @Nullable Object clean(@Nullable Object value) {
        return value instanceof String text && ((blankIsMissing && isBlank(text)) || isMarker(text)) ? null : value;
    }

    public boolean isMarker(String text) {
        return !missing.isEmpty() && missing.contains(trim(text));
    }

    /** The text without the spaces around it, no-break ones too. */
    public static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isSpace(char c) {
        return c <= ' ' || c == '\u00a0';
    }

    public static boolean isBlank(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isSpace(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }
}
