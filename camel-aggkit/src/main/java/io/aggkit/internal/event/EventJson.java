package io.aggkit.internal.event;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.aggkit.AggkitException;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.Values;
import org.jspecify.annotations.Nullable;

/** Reads the JSON of events, with exact numbers. */
public final class EventJson {
    private static final ObjectReader READER =
            Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final ObjectReader VALUES = READER.forType(Object.class);
    private static final ObjectReader TREES = READER.forType(JsonNode.class);

    private EventJson() {}

    /** Maps, lists and plain values. A lone string stays a tree, since a {@code String} stands for JSON text. */
    public static @Nullable Object value(@Nullable String json) {
        if (json == null) {
            return null;
        }
        try {
            Object value = VALUES.readValue(json);
            return value instanceof String ? tree(json) : value;
        } catch (JsonProcessingException e) {
            throw notJson(json, e);
        }
    }

    /** @throws AggkitException unless the text is one JSON value */
    public static JsonNode tree(@Nullable String json) {
        try {
            return json == null ? Json.MAPPER.nullNode() : TREES.readValue(json);
        } catch (JsonProcessingException e) {
            throw notJson(json, e);
        }
    }

    private static AggkitException notJson(@Nullable String text, JsonProcessingException e) {
        return new AggkitException(
                "An event holds JSON, which " + Values.quote(text) + " is not: " + e.getOriginalMessage(), e);
    }
}
