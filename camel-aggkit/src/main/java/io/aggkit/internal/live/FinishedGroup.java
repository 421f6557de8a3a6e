package io.aggkit.internal.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A result row, with what its message tells about it.
 *
 * @param size how many rows the group had
 * @param fault why the row could not be worked out; it then holds the group's keys and aggregates
 * @param headers those that it keeps of one of its messages, as {@link Envelope#ALL_HEADERS} gives them
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record FinishedGroup(
        List<@Nullable Object> key,
        long size,
        ClosedBy closedBy,
        @Nullable Object row,
        @Nullable String fault,
        byte @Nullable [] headers) {

    FinishedGroup with(@Nullable Object otherRow, @Nullable String otherFault) {
        return new FinishedGroup(key, size, closedBy, otherRow, otherFault, headers);
    }

    /** The group as it is read from a store or, if a fold has made its row one that cannot be stored, that as a fault. */
    FinishedGroup storable() {
        try {
            Encoder out = new Encoder();
            out.writeValue(row);
            return with(out.decoderFrom(0).readValue(), fault);
        } catch (AggkitException e) {
            return with(String.valueOf(row), e.getMessage());
        }
    }

    /** With a row that a route may change, where the heap is the store. */
    public FinishedGroup withOwnRow() {
        return with(
                row instanceof Map<?, ?> map
                        ? new LinkedHashMap<>(map)
                        : row instanceof List<?> list ? new ArrayList<>(list) : row,
                fault);
    }

    /** Nothing may follow it. */
    public void write(Encoder out) {
        out.writeValues(key);
        out.writeLong(size);
        out.writeLong(closedBy.ordinal());
        out.writeValue(row);
        out.writeValue(fault);
        if (headers != null) {
            out.writeBytes(headers);
        }
    }

    public static FinishedGroup read(Decoder in) {
        return new FinishedGroup(
                in.readValues(),
                in.readLong(),
                ClosedBy.read(in),
                in.readValue(),
                in.readValue() instanceof String fault ? fault : null,
                in.hasMore() ? in.readBytes() : null);
    }
}
