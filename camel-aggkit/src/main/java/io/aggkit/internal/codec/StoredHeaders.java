package io.aggkit.internal.codec;

import io.aggkit.internal.value.Dates;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The headers of a message that are values, in their stored form. */
public final class StoredHeaders {
    private static final int DEEPEST = 8;

    private StoredHeaders() {}

    /** Leaves out what stands for something live, such as a connection or a session. */
    public static byte[] write(Map<String, ?> headers) {
        Encoder out = new Encoder();
        headers.forEach((name, value) -> {
            if (isValue(value, 0)) {
                out.writeText(name);
                out.writeValue(value);
            }
        });
        return out.toBytes();
    }

    private static boolean isValue(@Nullable Object value, int depth) {
        if (value == null || value instanceof String || value instanceof Boolean || value instanceof byte[]) {
            return true;
        }
        if (depth == DEEPEST || !StorableTypes.isOfJdk(value.getClass())) {
            return false;
        }
        if (value instanceof Map<?, ?> map) {
            return Stream.<Object>concat(map.keySet().stream(), map.values().stream())
                    .allMatch(item -> isValue(item, depth + 1));
        }
        return value instanceof Collection<?> items
                ? items.stream().allMatch(item -> isValue(item, depth + 1))
                : value instanceof Number
                        || value instanceof Character
                        || value instanceof UUID
                        || Dates.temporal(value) != null;
    }

    public static Map<String, @Nullable Object> read(byte @Nullable [] stored) {
        Map<String, @Nullable Object> headers = new LinkedHashMap<>();
        for (Decoder in = new Decoder(stored == null ? new byte[0] : stored); in.hasMore(); ) {
            headers.put(in.readText(), in.readValue());
        }
        return headers;
    }
}
