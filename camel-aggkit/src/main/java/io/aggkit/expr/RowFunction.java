package io.aggkit.expr;

import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.ObjectColumn;
import io.aggkit.value.UnusableValue;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function of one row's arguments, which gives null where one of them is missing. */
@FunctionalInterface
interface RowFunction {
    /** @throws UnusableValue about the first argument */
    @Nullable
    Object at(List<Operand> arguments, int row);

    static Function<Batch, Column> of(List<Expr> arguments, RowFunction function) {
        return batch -> apply(operands(arguments, batch), function);
    }

    static List<Operand> operands(List<Expr> arguments, Batch batch) {
        List<Operand> operands = new ArrayList<>(arguments.size());
        for (Expr argument : arguments) {
            operands.add(Operand.of(argument, batch));
        }
        return operands;
    }

    static ObjectColumn apply(List<Operand> arguments, RowFunction function) {
        Operand first = arguments.get(0);
        return ObjectColumn.of(first.size(), row -> {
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
