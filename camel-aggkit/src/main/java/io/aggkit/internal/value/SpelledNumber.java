package io.aggkit.internal.value;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as people and spreadsheets write it: with thousands separators, a currency, brackets or a minus at the end.
 *
 * @param mark the decimal mark that it has, or that its thousands separator implies; else {@link Conventions#UNDECLARED}
 * @param unit a currency, {@code %}, or nothing
 */
public record SpelledNumber(BigDecimal value, char mark, String unit) {
    private static final String SPACES = " \u00a0\u202f";
    private static final String OTHER_GROUPING = "'\u2019" + SPACES;
    private static final String MINUS = "-\u2212";
    private static final String CURRENCY =
            "[A-Z]{0,2}\\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|kr\\.?|z\u0142|K\u010d";
    private static final String SIGNS = "[" + MINUS + "+()" + SPACES + "]{0,4}+";
    private static final Pattern FORM =
            Pattern.compile("(?<a>" + SIGNS + ")(?:(?<before>" + CURRENCY + ")(?<b>" + SIGNS + "))?"
                    + "(?<digits>[0-9.,][0-9.," + OTHER_GROUPING + "]*+)(?:[eE](?<exponent>[-+]?[0-9]++))?"
                    + "(?<c>" + SIGNS + ")(?:(?<after>%|" + CURRENCY + ")(?<d>" + SIGNS + "))?");

    /** The signs that may stand around the digits, which are {@code 0} here. */
    private static final Set<String> POSITIVE = Set.of("0", "+0");

    private static final Set<String> NEGATIVE = Set.of("-0", "0-", "(0)");
    public static final int GROUP_DIGITS = 3;
    private static final int MOST_EXPONENT_DIGITS = 9;

    /** The digits with a decimal point, for each mark under which the text is a number. */
    private record Parts(
            @Nullable String withPoint,
            @Nullable String withComma,
            String spelled,
            @Nullable String exponent,
            boolean negative,
            String unit) {
        boolean hasMark() {
            return spelled.indexOf('.') >= 0 || spelled.indexOf(',') >= 0;
        }

        char provedMark() {
            return withComma == null ? '.' : withPoint == null ? ',' : Conventions.UNDECLARED;
        }
    }

    public boolean isPercentage() {
        return unit.equals("%");
    }

    /**
     * Null if the text is a word.
     *
     * @throws UnusableValue if it reads two ways, or is too long
     */
    public static @Nullable SpelledNumber parse(String text, Conventions conventions) {
        Parts parts = partsOf(text);
        if (parts == null) {
            return null;
        }
        char mark = conventions.decimalMark() != Conventions.UNDECLARED
                ? conventions.decimalMark()
                : markOf(parts, conventions);
        String digits = mark == ',' ? parts.withComma : parts.withPoint;
        if (digits == null) {
            throw new UnusableValue("is not a number with decimalMark=" + mark);
        }
        if (digits.length() - 1 > conventions.limits().maxDigits()
                || (parts.exponent != null && parts.exponent.length() > MOST_EXPONENT_DIGITS)) {
            throw Numbers.tooLong(conventions.limits());
        }
        BigDecimal number = Numbers.bounded(
                new BigDecimal(parts.exponent == null ? digits : digits + "e" + parts.exponent), conventions.limits());
        return new SpelledNumber(
                parts.negative ? number.negate() : number, parts.hasMark() ? mark : Conventions.UNDECLARED, parts.unit);
    }

    private static char markOf(Parts parts, Conventions conventions) {
        if (!parts.hasMark() || parts.provedMark() != Conventions.UNDECLARED) {
            return parts.provedMark();
        }
        char settled = conventions.opening().markOf(conventions.column());
        if (settled != Conventions.UNDECLARED) {
            return settled;
        }
        // Money seldom has three decimals.
        boolean mayBePlain = parts.spelled.indexOf('.') >= 0 && (parts.unit.isEmpty() || parts.unit.equals("%"));
        if (mayBePlain && conventions.opening().readsPointsPlainly(conventions.column())) {
            return '.';
        }
        throw UnusableValue.ambiguous("may hold a thousands separator. Set decimalMark to . or , as the data has it");
    }

    /** The one decimal mark under which the text is a number, else {@link Conventions#UNDECLARED}. */
    public static char provedMark(String text) {
        int point = text.indexOf('.');
        if (point > 0
                && text.length() - point - 1 != GROUP_DIGITS
                && isDigits(text.substring(0, point))
                && isDigits(text.substring(point + 1))) {
            return '.';
        }
        Parts parts = text.indexOf('.') < 0 && text.indexOf(',') < 0 ? null : partsOf(text);
        return parts == null ? Conventions.UNDECLARED : parts.provedMark();
    }

    /** Whether the text is a number or a percentage under some decimal mark. */
    public static boolean isOne(String text) {
        return (!text.isEmpty() && isDigits(text)) || partsOf(text) != null;
    }

    private static @Nullable Parts partsOf(String text) {
        Matcher form = hasDigit(text) ? FORM.matcher(Conventions.trim(text)) : null;
        if (form == null || !form.matches() || (form.group("before") != null && form.group("after") != null)) {
            return null;
        }
        String unit = group(form, "before") + group(form, "after");
        String spelled =
                Conventions.trim(form.group("digits").replace('\u202f', ' ').replace('\u00a0', ' '));
        String behind = group(form, "c");
        if ((spelled.endsWith(",") || spelled.endsWith(".")) && behind.startsWith("-")) {
            // 5,- is a price without cents.
            behind = behind.replace("-", "");
        }
        String signs = (group(form, "a") + group(form, "b") + "0" + behind + group(form, "d")).replace('\u2212', '-');
        for (int i = 0; !unit.isEmpty() && i < SPACES.length(); i++) {
            signs = signs.replace(SPACES.substring(i, i + 1), "");
        }
        String withPoint = withoutGrouping(spelled, '.', ',');
        String withComma = withoutGrouping(spelled, ',', '.');
        boolean isNumber =
                (withPoint != null || withComma != null) && (POSITIVE.contains(signs) || NEGATIVE.contains(signs));
        return isNumber
                ? new Parts(withPoint, withComma, spelled, form.group("exponent"), NEGATIVE.contains(signs), unit)
                : null;
    }

    private static String group(Matcher form, String name) {
        return Objects.requireNonNullElse(form.group(name), "");
    }

    private static boolean hasDigit(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (isDigit(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    /** The digits with a decimal point, or null if the marks do not stand where a number has them. */
    private static @Nullable String withoutGrouping(String spelled, char mark, char thousands) {
        int point = spelled.indexOf(mark);
        String whole = point < 0 ? spelled : spelled.substring(0, point);
        String fraction = point < 0 ? "" : spelled.substring(point + 1);
        if (!isDigits(fraction) || (whole.isEmpty() && fraction.isEmpty())) {
            return null;
        }
        if (!isDigits(whole)) {
            char separator =
                    (char) whole.chars().filter(c -> !isDigit(c)).findFirst().orElseThrow();
            if ((separator != thousands && OTHER_GROUPING.indexOf(separator) < 0) || !isGrouped(whole, separator)) {
                return null;
            }
            whole = whole.replace(String.valueOf(separator), "");
        }
        return whole + "." + fraction;
    }

    /** Groups of three, or the Indian groups of two before the last three. */
    private static boolean isGrouped(String whole, char separator) {
        String[] groups = whole.split(Pattern.quote(String.valueOf(separator)), -1);
        int inner = groups.length > 2 && separator == ',' && groups[1].length() == 2 ? 2 : 3;
        for (int i = 0; i < groups.length; i++) {
            int length = groups[i].length();
            boolean fits = i == 0
                    ? length > 0 && length <= inner && groups[0].charAt(0) != '0'
                    : length == (i == groups.length - 1 ? 3 : inner);
            if (!fits || !isDigits(groups[i])) {
                return false;
            }
        }
        return true;
    }

    private static boolean isDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
