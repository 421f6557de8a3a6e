package io.aggkit.camel;

import io.aggkit.stream.Event;
import io.aggkit.stream.EventJson;
import io.aggkit.stream.StreamNames;
import io.aggkit.value.Json;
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
final class EventMessages {
    private EventMessages() {}

    static void fill(Message message, Event event) {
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

    static boolean isUnparsed(@Nullable Object body) {
        return body instanceof CharSequence
                || body instanceof byte[]
                || body instanceof InputStream
                || body instanceof Reader
                || body instanceof StreamCache
                || body instanceof WrappedFile<?>
                || body instanceof File
                || body instanceof Path;
    }

    static @Nullable String metadata(Message message) {
        return json(new MessageEnvelope(message).header(AggkitHeaders.METADATA));
    }

    private static @Nullable String json(@Nullable Object value) {
        return value == null
                ? null
                : Json.write(value instanceof CharSequence text ? EventJson.tree(text.toString()) : value);
    }
}
