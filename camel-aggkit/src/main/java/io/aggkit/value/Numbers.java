package io.aggkit.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers, in text or of any Java type, as exact decimals. */
public final class Numbers {
    /** The most decimals that a scaled {@code long} has. */
    public static final int MAX_SCALE = 18;

    private static final long[] POWERS_OF_TEN = new long[MAX_SCALE + 1];
    private static final int MOST_PLAIN_ZEROS = 10_000;
    private static final Pattern CANDIDATE =
            Pattern.compile("([-+\u2212]?)([0-9.,][0-9.,'\u2019 \u00a0\u202f]*+)(?:[eE]([-+]?[0-9]++))?");
    private static final String OTHER_GROUPING = "'\u2019 \u00a0\u202f";

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i <= MAX_SCALE; i++) {
            POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
        }
    }

    private Numbers() {}

    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    public static boolean productFits(long a, long b) {
        return Math.multiplyHigh(a, b) == (a * b) >> 63;
    }

    /** A double counts as its shortest spelling. NaN and the infinities give null. */
    public static @Nullable BigDecimal decimal(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        if (number instanceof Long || number instanceof Integer) {
            return BigDecimal.valueOf(number.longValue());
        }
        if (number instanceof BigInteger integer) {
            return new BigDecimal(integer);
        }
        if (!Double.isFinite(number.doubleValue())) {
            return null;
        }
        return new BigDecimal(number instanceof Double real ? NumberOutput.toString(real, true) : number.toString());
    }

    static String plain(BigDecimal number) {
        return Math.abs((long) number.scale()) > MOST_PLAIN_ZEROS ? number.toString() : number.toPlainString();
    }

    /** The number, unless its digits or its exponent would make arithmetic on it too costly. */
    public static BigDecimal bounded(BigDecimal number, Limits limits) {
        if (number.precision() > limits.maxDigits() || Math.abs((long) number.scale()) > limits.maxDigits()) {
            throw tooLong(limits);
        }
        return number;
    }

    /**
     * The number that a text spells, or null if it is a word.
     *
     * @throws UnusableValue if it reads two ways, or is too long
     */
    public static @Nullable BigDecimal parse(String text, Conventions conventions) {
        if (!text.isEmpty() && Character.isLetter(text.charAt(0))) {
            return null;
        }
        Matcher parts = CANDIDATE.matcher(Conventions.trim(text));
        if (!parts.matches()) {
            return null;
        }
        String spelled = parts.group(2);
        String digits = conventions.decimalMark() == Conventions.UNDECLARED
                ? undeclared(spelled)
                : declared(spelled, conventions.decimalMark());
        if (digits == null) {
            return null;
        }
        String exponent = parts.group(3);
        if (digits.length() - 1 > conventions.limits().maxDigits() || (exponent != null && exponent.length() > 9)) {
            throw tooLong(conventions.limits());
        }
        BigDecimal number = new BigDecimal(exponent == null ? digits : digits + "e" + exponent);
        bounded(number, conventions.limits());
        return parts.group(1).isEmpty() || parts.group(1).equals("+") ? number : number.negate();
    }

    private static @Nullable String undeclared(String spelled) {
        String withPoint = withoutGrouping(spelled, '.', ',');
        String withComma = withoutGrouping(spelled, ',', '.');
        boolean commas = spelled.indexOf(',') >= 0;
        if (!commas && withPoint != null) {
            return withPoint;
        }
        if (withPoint == null && (withComma == null || spelled.indexOf('.') < 0)) {
            return withComma;
        }
        throw new UnusableValue("may hold a thousands separator. Set decimalMark to . or , as the data has it");
    }

    private static @Nullable String declared(String spelled, char mark) {
        char other = mark == '.' ? ',' : '.';
        String digits = withoutGrouping(spelled, mark, other);
        if (digits == null && withoutGrouping(spelled, other, mark) != null) {
            throw new UnusableValue("is not a number with decimalMark=" + mark);
        }
        return digits;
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
        return text.chars().allMatch(Numbers::isDigit);
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private static UnusableValue tooLong(Limits limits) {
        return new UnusableValue("has more digits or a larger exponent than the limit maxDigits=" + limits.maxDigits());
    }
}
