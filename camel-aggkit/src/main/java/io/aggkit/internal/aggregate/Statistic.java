package io.aggkit.internal.aggregate;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Results that follow from exact sums, and are rounded once, at the end. */
enum Statistic {
    AVG(1),
    VAR_SAMP(2),
    VAR_POP(2),
    STDDEV(2),
    STDDEV_POP(2),
    CORR(5);

    /** How many of the sums of x, x², y, y² and xy it needs. */
    final int sums;

    Statistic(int sums) {
        this.sums = sums;
    }

    @Nullable
    Double of(long count, IntFunction<BigDecimal> sum) {
        BigDecimal n = BigDecimal.valueOf(count);
        return switch (this) {
            case AVG -> quotient(sum.apply(0), n);
            case VAR_SAMP -> quotient(spread(n, sum, 0, 0, 1), n.multiply(n.subtract(BigDecimal.ONE)));
            case VAR_POP -> quotient(spread(n, sum, 0, 0, 1), n.multiply(n));
            case STDDEV -> root(spread(n, sum, 0, 0, 1), n.multiply(n.subtract(BigDecimal.ONE)));
            case STDDEV_POP -> root(spread(n, sum, 0, 0, 1), n.multiply(n));
            case CORR -> correlation(n, sum);
        };
    }

    private static @Nullable Double correlation(BigDecimal n, IntFunction<BigDecimal> sum) {
        BigDecimal covariance = spread(n, sum, 0, 2, 4);
        Double size = root(covariance.pow(2), spread(n, sum, 0, 0, 1).multiply(spread(n, sum, 2, 2, 3)));
        return size == null ? null : Double.valueOf(covariance.signum() * size);
    }

    /** n times the sum of the products, less the product of the sums. */
    private static BigDecimal spread(BigDecimal n, IntFunction<BigDecimal> sum, int left, int right, int products) {
        return n.multiply(sum.apply(products)).subtract(sum.apply(left).multiply(sum.apply(right)));
    }

    private static @Nullable Double root(BigDecimal dividend, BigDecimal divisor) {
        Double square = quotient(dividend, divisor);
        if (square == null) {
            return null;
        }
        // A double may hold the root of a number that is too large or too small for one.
        return dividend.signum() == 0 || (square >= Double.MIN_NORMAL && square <= Double.MAX_VALUE)
                ? Math.sqrt(square)
                : dividend.divide(divisor, MathContext.DECIMAL128)
                        .sqrt(MathContext.DECIMAL128)
                        .doubleValue();
    }

    private static @Nullable Double quotient(BigDecimal dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            return null;
        }
        int scale = Math.max(dividend.scale(), divisor.scale());
        BigDecimal top = dividend.movePointRight(scale);
        BigDecimal bottom = divisor.movePointRight(scale);
        // Whole numbers of 15 digits are exact as doubles, so one division rounds them correctly.
        return top.precision() <= 15 && bottom.precision() <= 15
                ? top.longValue() / (double) bottom.longValue()
                : dividend.divide(divisor, MathContext.DECIMAL128).doubleValue();
    }
}
