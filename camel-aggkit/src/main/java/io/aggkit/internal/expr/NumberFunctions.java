package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Functions of numbers. Rounding is exact; powers, roots and logarithms give doubles. */
final class NumberFunctions {
    private NumberFunctions() {}

    static Function<Batch, Column> exact(Signature call, UnaryOperator<BigDecimal> function) {
        Expr argument = call.arity(1, 1).get(0);
        return batch -> {
            NumberColumn numbers = argument.numbers(batch);
            return column(batch.size(), row -> numbers.isMissing(row) ? null : function.apply(numbers.decimal(row)));
        };
    }

    static Function<Batch, Column> round(Signature call, RoundingMode mode) {
        Expr decimals = call.size() > 1 ? call.get(1) : new Literal("0", 0L);
        return batch -> {
            NumberColumn numbers = call.get(0).numbers(batch);
            Operand places = Operand.of(decimals, batch);
            return column(
                    batch.size(),
                    row -> numbers.isMissing(row) || places.isMissing(row)
                            ? null
                            : round(numbers.decimal(row), places.integer(row), mode));
        };
    }

    private static BigDecimal round(BigDecimal number, int decimals, RoundingMode mode) {
        // Rounding further left than this gives the same result, at a cost that grows with the distance.
        int leftmost = Math.min(0, number.scale() - number.precision() - 1);
        return decimals >= number.scale() ? number : number.setScale(Math.max(decimals, leftmost), mode);
    }

    private static NumberColumn column(int size, IntFunction<@Nullable BigDecimal> valueOfRow) {
        NumberColumn results = new NumberColumn(size);
        for (int row = 0; row < size; row++) {
            BigDecimal value = valueOfRow.apply(row);
            if (value == null) {
                results.setMissing(row);
            } else {
                results.set(row, value);
            }
        }
        return results;
    }

    static Function<Batch, Column> real(Signature call, DoubleUnaryOperator function) {
        Expr argument = call.arity(1, 1).get(0);
        return batch -> {
            Operand operand = Operand.of(argument, batch);
            NumberColumn x = operand.numbers();
            return ObjectColumn.of(
                    batch.size(),
                    row -> x.isMissing(row)
                            ? null
                            : finite(function.applyAsDouble(x.toDouble(row)), call, operand, row));
        };
    }

    static Function<Batch, Column> power(Signature call) {
        call.arity(2, 2);
        return batch -> {
            Operand base = Operand.of(call.get(0), batch);
            NumberColumn x = base.numbers();
            NumberColumn y = call.get(1).numbers(batch);
            return ObjectColumn.of(
                    batch.size(),
                    row -> x.isMissing(row) || y.isMissing(row)
                            ? null
                            : finite(StrictMath.pow(x.toDouble(row), y.toDouble(row)), call, base, row));
        };
    }

    private static Double finite(double result, Signature call, Operand argument, int row) {
        if (!Double.isFinite(result)) {
            throw argument.bad(row, "gives no finite number in " + call.name());
        }
        return result;
    }
}
