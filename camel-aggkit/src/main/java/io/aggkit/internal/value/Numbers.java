package io.aggkit.internal.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Reads numbers, in text or of any Java type, as exact decimals. */
public final class Numbers {
    /** The most decimals that a scaled {@code long} has. */
    public static final int MAX_SCALE = 18;

    private static final long[] POWERS_OF_TEN = new long[MAX_SCALE + 1];
    private static final int MOST_PLAIN_ZEROS = 10_000;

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

    public static String plain(BigDecimal number) {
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
        SpelledNumber number = SpelledNumber.parse(text, conventions);
        return number == null || number.isPercentage() ? null : number.value();
    }

    /** A number of any Java type, or the one that a text spells; else null. */
    public static @Nullable BigDecimal of(Object value, Conventions conventions) {
        if (value instanceof Number number) {
            BigDecimal decimal = decimal(number);
            if (decimal == null) {
                throw new UnusableValue("is not a finite number");
            }
            return bounded(decimal, conventions.limits());
        }
        return value instanceof CharSequence text ? parse(text.toString(), conventions) : null;
    }

    static UnusableValue tooLong(Limits limits) {
        return new UnusableValue("has more digits or a larger exponent than the limit maxDigits=" + limits.maxDigits());
    }
}
