package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An argument whose text has to be compiled, such as a format or a zone. A literal is compiled, or refused, before any
 * row is read; other texts once in each batch.
 */
final class Setting<T> {
    @FunctionalInterface
    interface Use<T> {
        @Nullable
        Object at(Operand values, int row, T setting);
    }

    private final Expr expr;
    private final Function<String, T> compiler;
    private final @Nullable T fixed;

    /** @param compiler throws {@link UnusableValue} for a wrong text */
    Setting(Expr expr, Function<String, T> compiler) {
        this.expr = expr;
        this.compiler = compiler;
        Object literal = expr.constant().orElse(null);
        try {
            fixed = literal == null ? null : compiler.apply(Values.composed(Values.text(literal)));
        } catch (UnusableValue e) {
            throw new AggkitException(Values.quote(literal) + " " + e.getMessage(), e);
        }
    }

    /** A function of one more argument, which gives null where either is missing. */
    Function<Batch, Column> with(Expr argument, Use<T> use) {
        return batch -> {
            Operand values = Operand.of(argument, batch);
            Operand texts = Operand.of(expr, batch);
            IntFunction<T> settings = in(texts);
            return ScalarFunction.apply(
                    List.of(values, texts), (arguments, row) -> use.at(values, row, settings.apply(row)));
        };
    }

    /** The setting of each row that has a text. */
    IntFunction<T> in(Operand texts) {
        T known = fixed;
        if (known != null) {
            return row -> known;
        }
        Map<String, T> compiled = new HashMap<>();
        return row -> {
            try {
                return compiled.computeIfAbsent(texts.text(row), compiler);
            } catch (UnusableValue e) {
                throw texts.bad(row, e);
            }
        };
    }
}
