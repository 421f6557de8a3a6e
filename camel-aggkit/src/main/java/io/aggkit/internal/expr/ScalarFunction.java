package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.value.UnusableValue;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function of one row's arguments, which gives null where one of them is missing. */
@FunctionalInterface
interface ScalarFunction {
    /** @throws UnusableValue about the first argument */
    @Nullable
    Object at(List<Operand> arguments, int row);

    static Function<Batch, Column> of(List<Expr> arguments, ScalarFunction function) {
        return batch -> apply(operands(arguments, batch), function);
    }

    /** For a function that gives text. What is made from a cast to text is still ordered as text. */
    static Function<Batch, Column> text(List<Expr> arguments, ScalarFunction function) {
        return batch -> applyToText(operands(arguments, batch), function);
    }

    static Column applyToText(List<Operand> arguments, ScalarFunction function) {
        ObjectColumn results = apply(arguments, function);
        return arguments.get(0).column().isVerbatim() ? results.verbatim() : results;
    }

    static List<Operand> operands(List<Expr> arguments, Batch batch) {
        List<Operand> operands = new ArrayList<>(arguments.size());
        for (Expr argument : arguments) {
            operands.add(Operand.of(argument, batch));
        }
        return operands;
    }

    static ObjectColumn apply(List<Operand> arguments, ScalarFunction function) {
        Operand first = arguments.get(0);
        boolean othersAreFixed = true;
        for (int place = 1; place < arguments.size(); place++) {
            othersAreFixed &= arguments.get(place).isLiteral();
        }
        return ObjectColumn.of(first.size(), othersAreFixed ? first.column().firstEqualRows() : null, row -> {
            for (Operand argument : arguments) {
                if (argument.isMissing(row)) {
                    return null;
                }
            }
            try {
                return function.at(arguments, row);
            } catch (UnusableValue e) {
                throw first.bad(row, e);
            } catch (DateTimeException | ArithmeticException e) {
                throw first.bad(row, "gives a result that is out of range");
            }
        });
    }
}
