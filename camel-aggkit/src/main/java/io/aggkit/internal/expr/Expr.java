package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import java.util.Optional;
import java.util.function.Function;

/** A compiled expression. It holds no state, so any number of threads can use it. */
public interface Expr {
    /** One value for each row. A bad value is reported through {@link Batch#badValue}. */
    Column eval(Batch batch);

    /** How messages name it: a column's name, or the expression's text. */
    String text();

    /** The value, if it is a literal. */
    default Optional<Object> constant() {
        return Optional.empty();
    }

    static Expr of(String text, Function<Batch, Column> eval) {
        return new Expr() {
            @Override
            public Column eval(Batch batch) {
                return eval.apply(batch);
            }

            @Override
            public String text() {
                return text;
            }
        };
    }

    static Expr slot(String text, int slot) {
        return new Slot(text, slot);
    }

    /** The same, worked out once for a batch by all expressions that have this key. */
    static Expr remembered(Object key, String text, Expr expr) {
        return expr instanceof Slot || expr instanceof Literal
                ? expr
                : of(text, batch -> batch.remember(key, expr::eval));
    }

    /** A column of the batch, as it is. */
    record Slot(String text, int slot) implements Expr {
        @Override
        public Column eval(Batch batch) {
            return batch.column(slot);
        }
    }

    /** Missing for each row on which it fails. */
    default Column evalOrMissing(Batch batch) {
        try {
            return eval(batch);
        } catch (AggkitException e) {
            return batch.size() == 1
                    ? ObjectColumn.repeat(null, 1)
                    : ObjectColumn.of(
                            batch.size(), row -> evalOrMissing(batch.row(row)).get(0));
        }
    }

    default NumberColumn numbers(Batch batch) {
        return batch.numbers(eval(batch), text());
    }

    default Column ranks(Batch batch) {
        return batch.ranks(eval(batch), text());
    }

    default int[] rowsWhere(Batch batch) {
        return batch.rowsWhere(eval(batch), text());
    }
}
