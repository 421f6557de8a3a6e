package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads messages that each hold one JSON object into one batch, which spares each of them a reader of its own. */
public record JsonMessages(JsonFactory factory, Projection projection, boolean bytesAreUtf8) {
    /**
     * Null if one of them is anything else, or has a fault. Reading each by itself then finds out.
     *
     * @param items messages, or texts that came in {@code shared}
     */
    public @Nullable Batch read(List<?> items, Envelope shared, long rowsBefore) {
        JsonRows rows = new JsonRows(projection);
        for (Object item : items) {
            byte[] json = bytesOf(item instanceof Envelope own ? own.body() : item);
            if (json == null || json.length >= projection.conventions().limits().maxRecordSize() || !add(json, rows)) {
                return null;
            }
        }
        try {
            return rows.toBatch(ObjectColumn.of(items.toArray()), shared, Origin.after(rowsBefore));
        } catch (AggkitException e) {
            return null;
        }
    }

    private byte @Nullable [] bytesOf(@Nullable Object body) {
        return body instanceof String text
                ? text.getBytes(StandardCharsets.UTF_8)
                : body instanceof byte[] raw && bytesAreUtf8 ? raw : null;
    }

    private boolean add(byte[] json, JsonRows rows) {
        try (JsonParser parser = factory.createParser(json)) {
            Utf8.validate(json, json.length);
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            rows.read(parser);
            return parser.nextToken() == null;
        } catch (IOException | AggkitException e) {
            return false;
        }
    }
}
