package io.aggkit.internal.camel.stream;

import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.event.Event;
import io.aggkit.internal.event.EventJson;
import io.aggkit.internal.event.StreamNames;
import io.aggkit.internal.object.Json;
import java.io.File;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Path;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.WrappedFile;
import org.jspecify.annotations.Nullable;

/** Turns events into messages, and parts of messages into JSON. */
public final class EventMessages {
    private EventMessages() {}

    public static void fill(Message message, Event event) {
        message.setHeader(AggkitHeaders.TYPE, event.type());
        message.setHeader(AggkitHeaders.STREAM_NAME, event.stream());
        message.setHeader(AggkitHeaders.STREAM_ID, StreamNames.id(event.stream()));
        message.setHeader(AggkitHeaders.POSITION, event.position());
        message.setHeader(AggkitHeaders.GLOBAL_POSITION, event.globalPosition());
        message.setHeader(AggkitHeaders.METADATA, EventJson.value(event.metadata()));
        message.setBody(EventJson.value(event.data()));
    }

    static @Nullable String data(Message message) throws InvalidPayloadException {
        Object body = message.getBody();
        if (body instanceof StreamCache cache) {
            cache.reset();
        }
        return json(isUnparsed(body) ? message.getMandatoryBody(String.class) : body);
    }

    /** The same, and a body that can be read only once is left as its text. */
    public static @Nullable String takeData(Message message) throws InvalidPayloadException {
        String data = data(message);
        if (message.getBody() instanceof InputStream || message.getBody() instanceof Reader) {
            message.setBody(data);
        }
        return data;
    }

    public static boolean isUnparsed(@Nullable Object body) {
        return body instanceof CharSequence
                || body instanceof byte[]
                || body instanceof InputStream
                || body instanceof Reader
                || body instanceof StreamCache
                || body instanceof WrappedFile<?>
                || body instanceof File
                || body instanceof Path;
    }

    public static @Nullable String metadata(Message message) {
        return json(new MessageEnvelope(message).header(AggkitHeaders.METADATA));
    }

    private static @Nullable String json(@Nullable Object value) {
        return value == null
                ? null
                : Json.write(value instanceof CharSequence text ? EventJson.tree(text.toString()) : value);
    }
}
