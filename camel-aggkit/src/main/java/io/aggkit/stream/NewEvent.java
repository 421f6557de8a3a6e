package io.aggkit.stream;

import java.util.UUID;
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
        @Nullable Long expectedVersion) {}
