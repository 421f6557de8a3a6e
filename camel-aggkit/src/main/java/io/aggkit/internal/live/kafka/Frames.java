package io.aggkit.internal.live.kafka;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Checksum;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.plan.LivePlan;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The values on our topics: a format, a kind, the content, and a checksum that also covers the definition. */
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
        /** Rows, then for each its id and what is kept if it is rejected. */
        ROWS_WITH_IDS,
        /** A file that has succeeded or was moved away. */
        FILE_ENDED,
        REJECTED
    }

    record Frame(Kind kind, Decoder content) {}

    Frames(LivePlan plan) {
        this.checksum = new Checksum(plan.plan().definition().stateText().getBytes(StandardCharsets.UTF_8));
    }

    byte[] write(Kind kind, Consumer<Encoder> content) {
        Encoder out = new Encoder();
        out.writeLong(FORMAT);
        out.writeLong(kind.ordinal());
        content.accept(out);
        return checksum.seal(out.toBytes());
    }

    /** @throws AggkitException if the value is not ours, is damaged, or is of another definition */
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
