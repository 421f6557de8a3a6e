package io.aggkit.internal.camel.message;

import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.support.service.ServiceHelper;

/** Sends a consumer's exchange through its route. */
public final class Deliveries {
    private Deliveries() {}

    /** Throws unless the route took the exchange, or its error handler handled the failure. */
    public static void send(Consumer consumer, Exchange exchange) throws Exception {
        consumer.getProcessor().process(exchange);
        if (exchange.getException() != null) {
            throw exchange.getException();
        }
        if (exchange.isRollbackOnly() || exchange.isRollbackOnlyLast()) {
            throw new RollbackExchangeException(exchange);
        }
    }

    /** Sends a new exchange, on a thread that goes on delivering: an interrupt flag that a step has left must not stay. */
    public static void sendNew(Consumer consumer, Processor fill) throws Exception {
        Exchange exchange = consumer.createExchange(false);
        try {
            fill.process(exchange);
            send(consumer, exchange);
        } finally {
            consumer.releaseExchange(exchange, false);
            if (ServiceHelper.isStarted(consumer)) {
                Thread.interrupted();
            }
        }
    }
}
