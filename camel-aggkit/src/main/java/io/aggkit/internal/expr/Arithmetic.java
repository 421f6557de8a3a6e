package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.DoubleColumn;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** {@code + - * % div}, which are exact, and {@code /}, which gives a double. Division by zero gives null. */
public final class Arithmetic {
    private Arithmetic() {}

    public static Function<Batch, Column> negate(Expr operand) {
        return batch ->
                exact(SqlOperator.MULTIPLY, Operand.of(operand, batch), Operand.of(new Literal("-1", -1L), batch));
    }

    /** @param text names the results on the way in messages */
    public static Function<Batch, Column> chain(String text, List<Expr> written, List<SqlOperator> operators) {
        List<Expr> operands = new ArrayList<>(written);
        if (Interval.of(operands.get(0)) != null && operators.get(0) == SqlOperator.ADD) {
            Collections.swap(operands, 0, 1);
        }
        if (Interval.of(operands.get(0)) != null) {
            throw new AggkitException(Interval.USES);
        }
        return batch -> {
            Operand result = Operand.of(operands.get(0), batch);
            for (int step = 0; step < operators.size(); step++) {
                result = new Operand(batch, apply(operators.get(step), result, operands.get(step + 1)), text);
            }
            return result.column();
        };
    }

    private static Column apply(SqlOperator operator, Operand left, Expr rightExpr) {
        Interval interval = Interval.of(rightExpr);
        if (interval != null) {
            return DateArithmetic.shift(left, interval, operator == SqlOperator.ADD ? 1 : -1);
        }
        Operand right = Operand.of(rightExpr, left.batch());
        if (operator == SqlOperator.DIVIDE) {
            return divide(left, right);
        }
        if ((operator != SqlOperator.ADD && operator != SqlOperator.SUBTRACT)
                || (left.isNumeric() && right.isNumeric())) {
            return exact(operator, left, right);
        }
        int[] all = RowSets.all(left.size());
        int[] dates = RowSets.filter(all, row -> DateArithmetic.isDate(left, row));
        int[] others = RowSets.filter(all, row -> !left.isMissing(row) && Arrays.binarySearch(dates, row) < 0);
        Column ofOthers = exact(operator, left.select(others), right.select(others));
        Column ofDates =
                DateArithmetic.days(left.select(dates), right.select(dates), operator == SqlOperator.ADD ? 1 : -1);
        return ObjectColumn.scatter(left.size(), List.of(ofOthers, ofDates), List.of(others, dates));
    }

    private static NumberColumn exact(SqlOperator operator, Operand left, Operand right) {
        NumberColumn a = left.numbers();
        NumberColumn b = right.numbers();
        NumberColumn results = new NumberColumn(a.size());
        boolean divides = operator == SqlOperator.DIV || operator == SqlOperator.REMAINDER;
        for (int row = 0; row < a.size(); row++) {
            if (a.isMissing(row) || b.isMissing(row) || (divides && isZero(b, row))) {
                results.setMissing(row);
            } else if (a.scale(row) < 0 || b.scale(row) < 0 || !inLongs(operator, a, b, row, results)) {
                try {
                    BigDecimal result = inDecimals(operator, a.decimal(row), b.decimal(row));
                    results.set(
                            row,
                            Numbers.bounded(result, left.batch().conventions().limits()));
                } catch (UnusableValue e) {
                    throw left.bad(row, "and " + Values.quote(b.get(row)) + " give a result that " + e.getMessage());
                }
            }
        }
        return results;
    }

    private static boolean isZero(NumberColumn numbers, int row) {
        return numbers.scale(row) < 0 ? numbers.decimal(row).signum() == 0 : numbers.unscaled(row) == 0;
    }

    /** Gives false if the result does not fit. */
    private static boolean inLongs(
            SqlOperator operator, NumberColumn a, NumberColumn b, int row, NumberColumn results) {
        long x = a.unscaled(row);
        long y = b.unscaled(row);
        if (operator == SqlOperator.MULTIPLY) {
            int scale = a.scale(row) + b.scale(row);
            results.set(row, x * y, scale);
            return scale <= Numbers.MAX_SCALE && Numbers.productFits(x, y);
        }
        int scale = Math.max(a.scale(row), b.scale(row));
        if (a.scale(row) != b.scale(row)) {
            long factorOfX = Numbers.powerOfTen(scale - a.scale(row));
            long factorOfY = Numbers.powerOfTen(scale - b.scale(row));
            if (!Numbers.productFits(x, factorOfX) || !Numbers.productFits(y, factorOfY)) {
                return false;
            }
            x *= factorOfX;
            y *= factorOfY;
        }
        switch (operator) {
            case ADD -> {
                long sum = x + y;
                results.set(row, sum, scale);
                return ((x ^ sum) & (y ^ sum)) >= 0;
            }
            case SUBTRACT -> {
                long difference = x - y;
                results.set(row, difference, scale);
                return ((x ^ y) & (x ^ difference)) >= 0;
            }
            case DIV -> {
                results.set(row, x / y, 0);
                return x != Long.MIN_VALUE;
            }
            default -> {
                results.set(row, x % y, scale);
                return true;
            }
        }
    }

    private static BigDecimal inDecimals(SqlOperator operator, BigDecimal x, BigDecimal y) {
        return switch (operator) {
            case ADD -> x.add(y);
            case SUBTRACT -> x.subtract(y);
            case MULTIPLY -> x.multiply(y);
            case DIV -> x.divide(y, 0, RoundingMode.DOWN);
            default -> x.subtract(x.divide(y, 0, RoundingMode.DOWN).multiply(y));
        };
    }

    private static Column divide(Operand left, Operand right) {
        NumberColumn a = left.numbers();
        NumberColumn b = right.numbers();
        return DoubleColumn.of(a.size(), row -> {
            if (a.isMissing(row) || b.isMissing(row) || isZero(b, row)) {
                return DoubleColumn.MISSING;
            }
            double quotient = quotient(a, b, row);
            if (!Double.isFinite(quotient)) {
                throw left.bad(row, "divided by " + Values.quote(b.get(row)) + " is too large for a double");
            }
            // Adding zero turns -0.0 into 0.0.
            return quotient + 0.0;
        });
    }

    /** Divides whole numbers, so that 0.3 / 0.1 is 3. */
    private static double quotient(NumberColumn a, NumberColumn b, int row) {
        if (a.scale(row) < 0 || b.scale(row) < 0) {
            return a.decimal(row).divide(b.decimal(row), MathContext.DECIMAL128).doubleValue();
        }
        int scale = Math.max(a.scale(row), b.scale(row));
        double x = (double) a.unscaled(row) * (double) Numbers.powerOfTen(scale - a.scale(row));
        double y = (double) b.unscaled(row) * (double) Numbers.powerOfTen(scale - b.scale(row));
        return x / y;
    }
}
