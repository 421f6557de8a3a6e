package io.aggkit.internal.event;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An event as it is stored.
 *
 * @param position its place in its stream, from 0
 * @param globalPosition ascends within its category, with holes
 * @param data JSON text, as is {@code metadata}
 */
public record Event(
        UUID id,
        String stream,
        String type,
        long position,
        long globalPosition,
        @Nullable String data,
        @Nullable String metadata,
        Instant time) {

    /** Reads the components in their order, the time as milliseconds. */
    static Event of(ResultSet row) throws SQLException {
        return new Event(
                UUID.fromString(row.getString(1)),
                row.getString(2),
                row.getString(3),
                row.getLong(4),
                row.getLong(5),
                row.getString(6),
                row.getString(7),
                Instant.ofEpochMilli(row.getLong(8)));
    }
}
