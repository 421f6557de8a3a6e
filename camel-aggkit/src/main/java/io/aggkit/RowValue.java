package io.aggkit;

import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Computes a value from a row. It is also a Camel expression on the body, which is why a lambda is never ambiguous
 * where both are allowed.
 */
@FunctionalInterface
public interface RowValue<T> extends Expression {
    @Nullable
    Object of(T row);

    @Override
    default <V> @Nullable V evaluate(Exchange exchange, Class<V> type) {
        Object value = of(Aggkit.unchecked(exchange.getMessage().getBody()));
        return exchange.getContext().getTypeConverter().convertTo(type, exchange, value);
    }
}
