package io.aggkit.internal.identity;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.value.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row that was acknowledged or cannot come again, and does not count.
 *
 * @param id the same when the same row is rejected again
 * @param problem says what is wrong, for people
 */
public record RejectedRow(String id, Reason reason, String problem, Content content) {

    /** Whether the message is a rejected row whose identity is known. The option messageId would only find that again. */
    public static boolean isSentAgain(Envelope message) {
        return message.header(AggkitHeaders.REASON) instanceof String reason
                && Stream.of(Reason.CONFLICT, Reason.LATE, Reason.EARLY, Reason.CLOSED)
                        .anyMatch(known -> known.label.equals(reason));
    }

    /** The ordinals are stored: add new reasons at the end only. */
    public enum Reason {
        /** Its identity is known, with other values. */
        CONFLICT("conflict"),
        /** It cannot be read, or has a value that cannot be used. */
        INVALID("invalid"),
        MAX_GROUPS("maxGroups"),
        /** A record on one of our topics that we did not write so. */
        DAMAGED("damaged"),
        /** A window of it has been sent, or is past its grace. */
        LATE("late"),
        /** Its time is past {@code maxAhead}. */
        EARLY("early"),
        /** Its key is within {@code closedRetention}. */
        CLOSED("closed");

        private final String label;

        Reason(String label) {
            this.label = label;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    public record Content(@Nullable Object body, Map<String, @Nullable Object> headers) {
        public void write(Encoder out) {
            writeLeniently(body, out);
            out.writeAll(headers.entrySet(), header -> {
                out.writeText(header.getKey());
                writeLeniently(header.getValue(), out);
            });
        }

        /** What cannot be stored as it is, is kept as text. */
        private static void writeLeniently(@Nullable Object value, Encoder out) {
            if (value instanceof String || value instanceof byte[]) {
                out.writeSkippable(() -> out.writeValue(value));
                return;
            }
            Encoder own = new Encoder();
            try {
                own.writeValue(value);
                if (own.hasObjects()) {
                    own.decoderFrom(0).readValue();
                }
            } catch (AggkitException e) {
                own = new Encoder();
                own.writeValue(textOf(Objects.requireNonNull(value)));
            }
            out.writeBytes(own.toBytes());
        }

        private static String textOf(Object value) {
            try {
                return Values.text(value);
            } catch (AggkitException e) {
                return value.toString();
            }
        }

        public static Content read(Decoder in) {
            Object body = readLeniently(in);
            Map<String, @Nullable Object> headers = new LinkedHashMap<>();
            in.repeat(() -> headers.put(in.readText(), readLeniently(in)));
            return new Content(body, headers);
        }

        /** An object whose class is not at hand comes as its stored bytes, and holds up no other row. */
        private static @Nullable Object readLeniently(Decoder in) {
            byte[] bytes = in.readBytes();
            try {
                return new Decoder(bytes).readValue();
            } catch (AggkitException e) {
                return bytes;
            }
        }
    }

    public static RejectedRow conflict(RowId id, Content content) {
        return new RejectedRow(
                id.uniqueId().toString(),
                Reason.CONFLICT,
                "A row with this identity has been taken, with other values",
                content);
    }

    public byte[] toBytes() {
        Encoder out = new Encoder();
        out.writeText(id);
        out.writeLong(reason.ordinal());
        out.writeText(problem);
        content.write(out);
        return out.toBytes();
    }

    public static RejectedRow read(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        return new RejectedRow(
                in.readText(), Reason.values()[in.readBelow(Reason.values().length)], in.readText(), Content.read(in));
    }
}
