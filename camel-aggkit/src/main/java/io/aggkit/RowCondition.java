package io.aggkit;

import org.apache.camel.Exchange;
import org.apache.camel.Predicate;

/**
 * Tests a row. It is also a Camel predicate on the body, which is why a lambda is never ambiguous where both are
 * allowed.
 */
@FunctionalInterface
public interface RowCondition<T> extends Predicate {
    boolean holdsFor(T row);

    @Override
    default boolean matches(Exchange exchange) {
        return holdsFor(Aggkit.unchecked(exchange.getMessage().getBody()));
    }
}
