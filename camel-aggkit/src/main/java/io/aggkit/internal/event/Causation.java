package io.aggkit.internal.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.aggkit.AggkitException;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.Values;
import org.jspecify.annotations.Nullable;

/** The event that another was copied from, as Eventide's metadata names it. */
public record Causation(String stream, long position, long globalPosition) {
    private static final String STREAM = "causationMessageStreamName";
    private static final String POSITION = "causationMessagePosition";
    private static final String GLOBAL_POSITION = "causationMessageGlobalPosition";

    public static Causation by(Event cause) {
        return new Causation(cause.stream(), cause.position(), cause.globalPosition());
    }

    static @Nullable Causation of(Event copy) {
        JsonNode metadata = EventJson.tree(copy.metadata());
        return metadata.path(STREAM).isTextual() && metadata.path(POSITION).isIntegralNumber()
                ? new Causation(
                        metadata.path(STREAM).asText(),
                        metadata.path(POSITION).asLong(),
                        metadata.path(GLOBAL_POSITION).asLong(Long.MAX_VALUE))
                : null;
    }

    /** The metadata with these fields, and all its others. */
    public String addTo(@Nullable String metadata) {
        JsonNode given = EventJson.tree(metadata);
        if (!given.isNull() && !given.isObject()) {
            throw new AggkitException("The metadata of a copy has to be a JSON object, not " + Values.quote(metadata));
        }
        ObjectNode fields = given instanceof ObjectNode object ? object : Json.MAPPER.createObjectNode();
        return Json.write(fields.put(STREAM, stream).put(POSITION, position).put(GLOBAL_POSITION, globalPosition));
    }
}
