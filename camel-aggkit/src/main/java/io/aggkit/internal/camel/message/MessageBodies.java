package io.aggkit.internal.camel.message;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.body.FileList;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.lineage.Send;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.input.BadRow;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.option.Option;
import java.io.Closeable;
import java.io.File;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.RandomAccess;
import java.util.function.Consumer;
import java.util.stream.BaseStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.util.IOHelper;
import org.jspecify.annotations.Nullable;

/** Takes Camel's wrappers off a body, and collects what the message tells about its format. */
public final class MessageBodies {
    /** The exchange property with the name of the file whose content a result has replaced. */
    private static final String REPLACED_FILE = "CamelAggkitReplacedFile";

    private static final String REJECTS = "CamelAggkitRejects";

    private record Rejects(Consumer<BadRow> sink) {}

    private MessageBodies() {}

    /** Has the body that the work reads of this exchange, or of a copy, give its bad rows to the sink. */
    public static void rejectingTo(Consumer<BadRow> sink, Exchange exchange, Runnable work) {
        exchange.setProperty(REJECTS, new Rejects(sink));
        try {
            work.run();
        } finally {
            exchange.removeProperty(REJECTS);
        }
    }

    /** Says that the body is not the content of the file with this name, which a header may still have. */
    public static void disown(Exchange exchange, String fileName) {
        exchange.setProperty(REPLACED_FILE, fileName);
    }

    /** A body that holds many rows. */
    public static Body ofRows(Exchange exchange) {
        return ofRows(exchange, null, null)
                .after(LastResult.readingOf(exchange))
                .rejectingTo(exchange.removeProperty(REJECTS) instanceof Rejects rejects ? rejects.sink : null);
    }

    private static Body ofRows(Exchange exchange, @Nullable Send send, @Nullable Provenance provenance) {
        Message message = exchange.getMessage();
        Object content = content(message);
        if (send != null && content != null && message.getHeader(AggkitHeaders.REASON) != null && isOneRow(content)) {
            // A rejected row of a batch comes again by itself.
            content = List.of(content);
        }
        Envelope envelope = new MessageEnvelope(message, send, provenance);
        if (content instanceof List<?> rows
                && content instanceof RandomAccess
                && !rows.isEmpty()
                && Shape.isUsualMap(rows.get(0))) {
            return new Body(rows, envelope, null, null, null);
        }
        String contentType = message.getHeader(Exchange.CONTENT_TYPE, String.class);
        if (content instanceof File || content instanceof Path) {
            return new Body(content, envelope, null, contentType, charset(exchange, null));
        }
        String name = message.getHeader(Exchange.FILE_NAME, String.class);
        boolean describesBody = name != null && !name.equals(exchange.getProperty(REPLACED_FILE));
        String charset = charset(exchange, contentType);
        return new Body(
                withEnvelopes(content, new Body(null, envelope, null, contentType, charset)),
                envelope,
                describesBody ? name : null,
                contentType,
                charset);
    }

    /** A message that is one row, or with {@code batch=true} many. Only a live step has a send and a provenance. */
    public static Body ofMessage(
            Exchange exchange, Pipeline pipeline, @Nullable Send send, @Nullable Provenance provenance) {
        Body source = pipeline.takesBatches()
                ? ofRows(exchange, send, provenance)
                : ofRow(exchange, pipeline, send, provenance);
        return source.after(LastResult.readingOf(exchange));
    }

    private static Body ofRow(
            Exchange exchange, Pipeline pipeline, @Nullable Send send, @Nullable Provenance provenance) {
        Message outer = exchange.getMessage();
        Message message =
                MessageEnvelope.wrap(outer.getBody()) instanceof MessageEnvelope inner ? inner.message() : outer;
        Object content = content(message);
        Envelope envelope = new MessageEnvelope(message, send, provenance);
        if (Shape.isUsualMap(content)) {
            return new Body(content, envelope, null, null, null);
        }
        // Where a format is set, the header may be that of the message from which this one was cut.
        String contentType = pipeline.plan().definition().has(Option.FORMAT)
                ? null
                : message.getHeader(Exchange.CONTENT_TYPE, String.class);
        return new Body(content, envelope, null, contentType, charset(exchange, contentType));
    }

    static @Nullable Object content(Message message) {
        Object body = message.getBody();
        if (Shape.isUsualMap(body) || body instanceof ArrayList) {
            return body;
        }
        if (body instanceof WrappedFile<?> file) {
            return file.getBody() != null ? file.getBody() : stream(message);
        }
        if (body instanceof StreamCache cache) {
            cache.reset();
            return cache instanceof InputStream || cache instanceof Reader ? cache : stream(message);
        }
        return body;
    }

    private static boolean isOneRow(Object body) {
        return body instanceof JsonNode node
                ? node.isObject()
                : !(Body.of(body).isText()
                        || body instanceof Iterable
                        || body instanceof Iterator
                        || body instanceof BaseStream
                        || body instanceof Object[]);
    }

    private static InputStream stream(Message message) {
        try {
            return message.getMandatoryBody(InputStream.class);
        } catch (InvalidPayloadException e) {
            throw new RuntimeCamelException(e);
        }
    }

    static @Nullable String charset(@Nullable Exchange exchange, @Nullable String contentType) {
        return contentType != null && contentType.toLowerCase(Locale.ROOT).contains("charset=")
                ? IOHelper.getCharsetNameFromContentType(contentType)
                : ExchangeHelper.getCharsetName(exchange, false);
    }

    /**
     * Puts envelopes in place of exchanges and messages, and unwraps files. A collection of other rows is passed on
     * untouched.
     *
     * @param about what the message tells about its files
     */
    private static @Nullable Object withEnvelopes(@Nullable Object body, Body about) {
        if (body instanceof Collection<?> rows) {
            if (startsWithFile(rows)) {
                return new FileList(new EnvelopeIterator(rows.iterator(), rows, about), about);
            }
            return startsWithMessage(rows)
                    ? rows.stream().map(MessageEnvelope::wrap).toList()
                    : body;
        }
        if (body instanceof Object[] rows) {
            List<?> items = Arrays.asList(rows);
            return startsWithMessage(items) || startsWithFile(items) ? withEnvelopes(items, about) : body;
        }
        if (body instanceof Iterator<?> rows) {
            return new EnvelopeIterator(rows, rows, about);
        }
        if (body instanceof Stream<?> rows) {
            return new EnvelopeIterator(rows.iterator(), rows, about);
        }
        return body instanceof Iterable<?> rows && !(body instanceof JsonNode)
                ? new EnvelopeIterator(rows.iterator(), rows, about)
                : body;
    }

    public static boolean holdsMessages(@Nullable Object body) {
        return body instanceof Collection<?> rows && startsWithMessage(rows);
    }

    private static boolean startsWithFile(Collection<?> rows) {
        return !rows.isEmpty() && MessageFiles.isFile(rows.iterator().next());
    }

    private static boolean startsWithMessage(Collection<?> rows) {
        return !rows.isEmpty() && MessageEnvelope.wrap(rows.iterator().next()) instanceof MessageEnvelope;
    }

    /** @param owner what has to be closed after the rows, if it can be */
    private record EnvelopeIterator(Iterator<?> rows, Object owner, Body about)
            implements Iterator<@Nullable Object>, Closeable {
        @Override
        public boolean hasNext() {
            return rows.hasNext();
        }

        @Override
        public @Nullable Object next() {
            return MessageEnvelope.wrap(MessageFiles.unwrap(rows.next(), about));
        }

        @Override
        public void close() {
            Utf8.close(owner);
        }
    }
}
