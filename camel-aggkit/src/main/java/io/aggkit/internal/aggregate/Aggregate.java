package io.aggkit.internal.aggregate;

import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import java.util.function.Supplier;

/**
 * An aggregate function with its arguments.
 *
 * @param arguments they convert and check each value, so a bad one is refused before any group changes
 */
public record Aggregate(List<Expr> arguments, Supplier<Accumulator> accumulators) {

    /** The row that {@code distinct} keeps. */
    public static Aggregate keptRow(Expr row, boolean last, boolean fill, Conventions conventions) {
        return new Aggregate(List.of(row), () -> fill ? new FilledRow(last, conventions) : new Pick(last, false));
    }

    public static Aggregate fold(Fold fold, Expr row) {
        return new Aggregate(List.of(row), () -> new Folding(fold));
    }

    public boolean followsOrder() {
        return accumulators.get().followsOrder();
    }

    /** The same, for groups that are combined in any order. It takes each row's place in the input after its arguments. */
    public Aggregate inOrder(Conventions conventions) {
        return new Aggregate(arguments, () -> new InOrder(accumulators, conventions));
    }
}
