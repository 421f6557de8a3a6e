package io.aggkit.internal.aggregate;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Ranks;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, in the forms that aggregates take them. */
record Call(String name, List<Expr> arguments, Supplier<Expr> row, Conventions conventions) {

    int arity() {
        return arguments.size();
    }

    Expr values(int place) {
        return arguments.get(place);
    }

    Expr numbers(int place) {
        return Expr.of(values(place).text(), values(place)::numbers);
    }

    Expr ranks(int place) {
        return new Ranks(values(place));
    }

    /** Zero where there is a value, so that the value itself is neither kept nor stored. */
    Expr presence(int place) {
        return Expr.of(values(place).text(), batch -> {
            Column values = values(place).eval(batch);
            NumberColumn present = new NumberColumn(batch.size());
            for (int row = 0; row < batch.size(); row++) {
                if (values.isMissing(row)) {
                    present.setMissing(row);
                }
            }
            return present;
        });
    }

    Expr truths(int place) {
        Expr argument = values(place);
        return Expr.of(argument.text(), batch -> {
            Column values = argument.eval(batch);
            int[] holding = batch.rowsWhere(values, argument.text());
            return ObjectColumn.of(
                    batch.size(), row -> values.isMissing(row) ? null : Arrays.binarySearch(holding, row) >= 0);
        });
    }

    int count(int place) {
        if (literal(place) instanceof Long count && count > 0 && count <= Integer.MAX_VALUE) {
            return count.intValue();
        }
        throw needs(place, "a whole number from 1");
    }

    double fraction(int place) {
        if (literal(place) instanceof Number number && number.doubleValue() >= 0 && number.doubleValue() <= 1) {
            return number.doubleValue();
        }
        throw needs(place, "a number from 0 to 1");
    }

    /** A separator may be computed, as {@code chr(10)} is, but not from the row. */
    String text(int place) {
        Object text = literal(place);
        if (text == null) {
            throw needs(place, "a fixed text");
        }
        return Values.text(text);
    }

    private @Nullable Object literal(int place) {
        return values(place).constant().orElse(null);
    }

    private AggkitException needs(int place, String what) {
        return new AggkitException("Argument " + (place + 1) + " of " + name + " must be " + what + ", not "
                + values(place).text());
    }
}
