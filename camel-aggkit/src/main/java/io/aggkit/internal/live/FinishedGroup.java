package io.aggkit.internal.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A result row, with what its message tells about it.
 *
 * @param size how many rows the group had
 * @param fault why the row could not be worked out; it then holds the group's keys and aggregates
 */
public record FinishedGroup(
        List<@Nullable Object> key,
        long size,
        ClosedBy closedBy,
        @Nullable Object row,
        @Nullable String fault) {

    /** The same group or, if a fold has made its row one that cannot be stored, that as a fault. */
    FinishedGroup storable() {
        try {
            Encoder out = new Encoder();
            out.writeValue(row);
            out.decoderFrom(0).readValue();
            return this;
        } catch (AggkitException e) {
            return new FinishedGroup(key, size, closedBy, String.valueOf(row), e.getMessage());
        }
    }

    public void write(Encoder out) {
        out.writeValues(key);
        out.writeLong(size);
        out.writeLong(closedBy.ordinal());
        out.writeValue(row);
        out.writeValue(fault);
    }

    public static FinishedGroup read(Decoder in) {
        return new FinishedGroup(
                in.readValues(),
                in.readLong(),
                ClosedBy.read(in),
                in.readValue(),
                in.readValue() instanceof String fault ? fault : null);
    }
}
