package io.aggkit.internal.live.kafka;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Checksum;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The values on our topics: a format, a kind, the content, and a checksum that also covers the first definition. */
final class Frames {
    /** Well below the megabyte that a broker takes by default. */
    static final int PIECE_BYTES = 256 << 10;

    private static final int FORMAT = 1;

    private final Checksum checksum;

    /** The ordinals are stored: add new kinds at the end only. */
    enum Kind {
        /** Format 1 only: rows, and their identities. */
        ROWS,
        FLUSH,
        /** The start of a finished group that is too large for one record. */
        PIECE_OF_GROUP,
        GROUP,
        /** Does nothing: its offset tells when the rows before it are through. */
        MARK,
        /** The hash of a layout, and {@link SentRows}. */
        SENT_ROWS,
        /** A file that has succeeded or was moved away. */
        FILE_ENDED,
        REJECTED,
        /** A {@link Progress}, and perhaps what {@link #SENT_ROWS} holds. */
        PROGRESS,
        FLUSH_KEY,
        /** The id under which its answer is awaited, and a {@link Question}. */
        QUESTION,
        ANSWER
    }

    record Frame(Kind kind, Decoder content) {}

    Frames(Definitions definitions) {
        this.checksum = new Checksum(definitions.first().getBytes(StandardCharsets.UTF_8));
    }

    byte[] write(Kind kind, Consumer<Encoder> content) {
        Encoder out = new Encoder();
        out.writeLong(FORMAT);
        out.writeLong(kind.ordinal());
        content.accept(out);
        return checksum.seal(out.toBytes());
    }

    /** @throws AggkitException if the value is not ours or is damaged */
    Frame read(byte @Nullable [] value) {
        if (value == null || !checksum.seals(value)) {
            throw new AggkitException("The record is damaged, or was not written by this aggregation");
        }
        Decoder in = new Decoder(Arrays.copyOf(value, value.length - Integer.BYTES));
        in.require(in.readLong() == FORMAT);
        return new Frame(Kind.values()[in.readBelow(Kind.values().length)], in);
    }

    static List<byte[]> pieces(byte[] bytes) {
        List<byte[]> pieces = new ArrayList<>(1);
        for (int from = 0; from < bytes.length; from += PIECE_BYTES) {
            pieces.add(Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + PIECE_BYTES)));
        }
        return pieces;
    }
}
