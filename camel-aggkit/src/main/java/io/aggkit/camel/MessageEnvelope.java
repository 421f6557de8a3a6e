package io.aggkit.camel;

import io.aggkit.live.Provenance;
import io.aggkit.operator.RowFunction;
import io.aggkit.value.Envelope;
import io.aggkit.value.Shape;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/**
 * A Camel message, as the engine sees it.
 *
 * @param sent the provenance of a message that is sent; null for one that is found in a body
 */
record MessageEnvelope(Message message, @Nullable Provenance sent) implements Provenance.Known {

    MessageEnvelope(Message message) {
        this(message, null);
    }

    @Override
    public Provenance provenance() {
        return sent != null ? sent : Trail.ofBatchMember(message);
    }

    /** An envelope in place of an exchange or a message; any other row as it is. */
    static @Nullable Object wrap(@Nullable Object row) {
        if (Shape.isUsualMap(row)) {
            return row;
        }
        if (row instanceof Exchange exchange) {
            return new MessageEnvelope(exchange.getMessage());
        }
        return row instanceof Message message ? new MessageEnvelope(message) : row;
    }

    /** Runs Camel code on an exchange that has the row as its body, and all else from the row's message. */
    static RowFunction function(CamelContext context, Function<Exchange, @Nullable Object> code) {
        return new RowFunction((row, envelope) -> code.apply(exchangeOf(row, envelope, context)), true);
    }

    private static Exchange exchangeOf(@Nullable Object row, Envelope envelope, CamelContext context) {
        Message message = envelope instanceof MessageEnvelope own ? own.message : null;
        Exchange exchange = message == null ? null : message.getExchange();
        if (exchange != null && exchange.getMessage() == message && envelope.body() == row) {
            return exchange;
        }
        Exchange scratch = exchange == null ? new DefaultExchange(context) : exchange.copy();
        if (message != null && (exchange == null || exchange.getMessage() != message)) {
            scratch.getMessage().copyFrom(message);
        }
        scratch.getMessage().setBody(row);
        return scratch;
    }

    @Override
    public @Nullable Object body() {
        return message.getBody();
    }

    @Override
    public @Nullable Object header(String name) {
        return message.getHeader(name);
    }
}
