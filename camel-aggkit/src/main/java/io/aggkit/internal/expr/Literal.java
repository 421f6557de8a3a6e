package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.value.Numbers;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The same value for every row. */
public record Literal(String text, @Nullable Object value) implements Expr {
    @Override
    public Column eval(Batch batch) {
        if (!(value instanceof Number number)) {
            return new Repeated(value, batch.size());
        }
        NumberColumn numbers = new NumberColumn(batch.size());
        if (batch.size() > 0) {
            numbers.set(0, Objects.requireNonNull(Numbers.decimal(number)));
        }
        for (int row = 1; row < batch.size(); row++) {
            numbers.copy(row, numbers, 0);
        }
        return numbers;
    }

    @Override
    public Optional<Object> constant() {
        return Optional.ofNullable(value);
    }

    /** A column whose one value need be read as a date or a key only once. */
    static final class Repeated extends Column {
        private final @Nullable Object value;
        private final int size;

        Repeated(@Nullable Object value, int size) {
            this.value = value;
            this.size = size;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public @Nullable Object get(int row) {
            return value;
        }

        @Override
        public Column select(int[] rows) {
            return new Repeated(value, rows.length);
        }
    }
}
