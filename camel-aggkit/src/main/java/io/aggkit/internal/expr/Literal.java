package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Repeated;
import io.aggkit.internal.value.Numbers;
import java.util.Arrays;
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
        for (int row = 1; !numbers.isPlain() && row < batch.size(); row++) {
            numbers.copy(row, numbers, 0);
        }
        if (batch.size() > 1) {
            Arrays.fill(numbers.allUnscaled(), numbers.unscaled(0));
            Arrays.fill(numbers.allScales(), (byte) numbers.scale(0));
        }
        return numbers;
    }

    @Override
    public Optional<Object> constant() {
        return Optional.ofNullable(value);
    }
}
