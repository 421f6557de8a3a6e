package io.aggkit.internal.event;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.value.Values;
import java.util.Arrays;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An event to write.
 *
 * @param data JSON text, as is {@code metadata}
 * @param expectedVersion the position of the stream's last event, -1 for a new stream, or null for any
 */
public record NewEvent(
        UUID id,
        String stream,
        String type,
        @Nullable String data,
        @Nullable String metadata,
        @Nullable Long expectedVersion) {

    private static final Pattern ESCAPED_NUL = Pattern.compile("(?<!\\\\)(?:\\\\\\\\)*+\\\\u0000");

    /** What PostgreSQL cannot hold is refused for its own event, before it can fail a whole batch. */
    public NewEvent {
        if (stream.indexOf(0) >= 0 || type.indexOf(0) >= 0 || holdsNul(data) || holdsNul(metadata)) {
            throw new AggkitException("An event for " + Values.quote(stream) + " holds the character U+0000");
        }
    }

    public NewEvent withId(UUID other) {
        return new NewEvent(other, stream, type, data, metadata, expectedVersion);
    }

    /** A digest of its stream, type and data, however the JSON is spelt. */
    public long values() {
        return Digests.ofValue(Arrays.asList(stream, type, EventJson.value(data))) >>> Short.SIZE;
    }

    public boolean saysTheSameAs(Event stored) {
        return values() == new NewEvent(id, stored.stream(), stored.type(), stored.data(), null, null).values();
    }

    private static boolean holdsNul(@Nullable String json) {
        return json != null
                && json.contains("u0000")
                && ESCAPED_NUL.matcher(json).find();
    }
}
