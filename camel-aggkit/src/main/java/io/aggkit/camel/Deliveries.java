package io.aggkit.camel;

import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.support.service.ServiceHelper;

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

    /** The same on a thread that goes on delivering, where an interrupt flag that a step has left must not stay. */
    static void sendOnOwnThread(Consumer consumer, Exchange exchange) throws Exception {
        try {
            send(consumer, exchange);
        } finally {
            if (ServiceHelper.isStarted(consumer)) {
                Thread.interrupted();
            }
        }
    }
}
