package io.aggkit.internal.live.kafka;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.live.FinishedGroup;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A finished group as records: one, or several if it is large. */
final class GroupRecords {
    /** Keeps the ids of groups apart that have the same offset, as after a restore. Format 1 has none. */
    static final String PREFIX_HEADER = "AggkitIdPrefix";

    private GroupRecords() {}

    static List<byte[]> write(FinishedGroup group, Frames frames) {
        Encoder whole = new Encoder();
        group.write(whole);
        List<byte[]> values = new ArrayList<>(1);
        for (Iterator<byte[]> pieces = Frames.pieces(whole.toBytes()).iterator(); pieces.hasNext(); ) {
            byte[] piece = pieces.next();
            values.add(frames.write(
                    pieces.hasNext() ? Frames.Kind.PIECE_OF_GROUP : Frames.Kind.GROUP, out -> out.writeBytes(piece)));
        }
        return values;
    }

    /**
     * Whether more records of its group follow.
     *
     * @throws AggkitException if the record is not ours
     */
    static boolean isPiece(byte @Nullable [] value, Frames frames) {
        Frames.Frame frame = frames.read(value);
        frame.content().require(frame.kind() == Frames.Kind.PIECE_OF_GROUP || frame.kind() == Frames.Kind.GROUP);
        return frame.kind() == Frames.Kind.PIECE_OF_GROUP;
    }

    static FinishedGroup read(List<byte[]> values, Frames frames) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        values.forEach(value -> whole.writeBytes(frames.read(value).content().readBytes()));
        return FinishedGroup.read(new Decoder(whole.toByteArray()));
    }
}
