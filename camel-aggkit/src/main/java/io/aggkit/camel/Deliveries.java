package io.aggkit.camel;

import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.RollbackExchangeException;

/** Sends a consumer's exchange through its route. */
final class Deliveries {
    private Deliveries() {}

    /** Throws unless the route took the exchange, or its error handler handled the failure. */
    static void send(Consumer consumer, Exchange exchange) throws Exception {
        consumer.getProcessor().process(exchange);
        if (exchange.getException() != null) {
            throw exchange.getException();
        }
        if (exchange.isRollbackOnly() || exchange.isRollbackOnlyLast()) {
            throw new RollbackExchangeException(exchange);
        }
    }
}
