package io.aggkit.internal.format.xlsx;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a cell's format shows its number as. Nothing else tells a date from a number. */
enum NumberStyle {
    NUMBER,
    DATE,
    /** With or without a date. */
    TIME;

    private static final Pattern LITERAL = Pattern.compile("\"[^\"]*+\"|[\\\\_*].");
    private static final Pattern DURATION = Pattern.compile("\\[(?:h++|m++|s++)]");

    /** Colours, conditions and locales, and the word for no format in some languages. */
    private static final Pattern NO_FIELD = Pattern.compile("\\[[^]]*+]|general|standard|standaard|estandar");

    /** A digit's place, unless it is for a fraction of a second. */
    private static final Pattern DIGIT = Pattern.compile("[#?@]|(?<!s[.,]0{0,5})0");

    /** The formats that East Asian and Thai versions of Excel store by their number alone. */
    private static final Pattern BUILT_IN_DATE = Pattern.compile("2[7-9]|3[01456]|5[0-8]|7[1-4]|81");

    private static final Pattern BUILT_IN_TIME = Pattern.compile("3[23]|7[5-8]|80");

    /** @param code null if the workbook does not spell it out */
    static NumberStyle of(String id, @Nullable String code) {
        if (code == null) {
            return BUILT_IN_DATE.matcher(id).matches()
                    ? DATE
                    : BUILT_IN_TIME.matcher(id).matches() ? TIME : NUMBER;
        }
        String plain = LITERAL.matcher(code).replaceAll("").toLowerCase(Locale.ROOT);
        String fields = NO_FIELD.matcher(plain).replaceAll("").split(";", -1)[0];
        if (DURATION.matcher(plain).find() || DIGIT.matcher(fields).find()) {
            return NUMBER;
        }
        return fields.matches(".*[hs].*") ? TIME : fields.matches(".*[ymd].*") ? DATE : NUMBER;
    }
}
