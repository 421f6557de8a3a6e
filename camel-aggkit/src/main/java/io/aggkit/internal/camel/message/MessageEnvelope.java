package io.aggkit.internal.camel.message;

import io.aggkit.internal.camel.lineage.Send;
import io.aggkit.internal.codec.StoredHeaders;
import io.aggkit.internal.column.SourceFile;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.option.JavaFunction;
import io.aggkit.internal.value.ResultHints;
import io.aggkit.internal.value.Values;
import java.util.Iterator;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/**
 * A Camel message, as the engine sees it.
 *
 * @param send null for a message that is only read, or is found in a body; so is {@code provenance}
 */
public record MessageEnvelope(
        Message message, @Nullable Send send, @Nullable Provenance provenance)
        implements Provenance.Known, ResultHints.Known {
    public MessageEnvelope(Message message) {
        this(message, null, null);
    }

    @Override
    public @Nullable Provenance provenanceOf(Envelope member) {
        return send != null && member instanceof MessageEnvelope own ? send.provenanceOf(own.message) : null;
    }

    @Override
    public @Nullable Object bodyToKeep() {
        Object body = message.getBody();
        if (body instanceof StreamCache cache) {
            cache.reset();
        } else if (body instanceof AutoCloseable || body instanceof Iterator) {
            return null;
        }
        return body instanceof StreamCache || body instanceof WrappedFile ? message.getBody(byte[].class) : body;
    }

    /** An envelope in place of an exchange or a message; any other row as it is. */
    public static @Nullable Object wrap(@Nullable Object row) {
        if (Shape.isUsualMap(row)) {
            return row;
        }
        if (row instanceof Exchange exchange) {
            return new MessageEnvelope(exchange.getMessage());
        }
        return row instanceof Message message ? new MessageEnvelope(message) : row;
    }

    /** Runs Camel code on an exchange that has the row as its body, and all else from the row's message. */
    public static JavaFunction function(CamelContext context, Function<Exchange, @Nullable Object> code) {
        return new JavaFunction(
                (row, envelope) -> {
                    Exchange exchange = exchangeOf(row, envelope, context);
                    Object value = code.apply(exchange);
                    return value instanceof byte[] bytes
                                    && exchange.getMessage().getHeaders().containsValue(bytes)
                            ? Values.textOrBytes(bytes)
                            : value;
                },
                true);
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
        if (name.equals(ALL_HEADERS)) {
            return StoredHeaders.write(message.getHeaders());
        }
        Object value = message.getHeader(name);
        return value instanceof byte[] bytes ? Values.textOrBytes(bytes) : value;
    }

    @Override
    public @Nullable String fileName() {
        String path = message.getHeader(Exchange.FILE_NAME, String.class);
        return path == null ? null : SourceFile.withoutFolder(path);
    }

    @Override
    public @Nullable ResultHints reading() {
        return message.getExchange() == null ? null : LastResult.readingOf(message.getExchange());
    }

    public static @Nullable Send sendOf(Envelope envelope) {
        return envelope instanceof MessageEnvelope own ? own.send : null;
    }

    public static @Nullable Exchange exchangeOf(Envelope envelope) {
        return envelope instanceof MessageEnvelope own ? own.message.getExchange() : null;
    }
}
