package io.aggkit.kafka;

import java.io.ByteArrayOutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts the finished groups of one partition together from their records. */
final class GroupAssembler {
    private final Frames frames;
    private final ByteArrayOutputStream begun = new ByteArrayOutputStream();

    GroupAssembler(Frames frames) {
        this.frames = frames;
    }

    boolean isBetweenGroups() {
        return begun.size() == 0;
    }

    /**
     * The encoded group that this record ends, if it ends one.
     *
     * @throws io.aggkit.value.AggkitException if the record is not ours
     */
    Optional<byte[]> add(byte @Nullable [] value) {
        Frames.Frame frame = frames.read(value);
        frame.content().require(frame.kind() == Frames.Kind.PIECE_OF_GROUP || frame.kind() == Frames.Kind.GROUP);
        begun.writeBytes(frame.content().readBytes());
        if (frame.kind() == Frames.Kind.PIECE_OF_GROUP) {
            return Optional.empty();
        }
        byte[] whole = begun.toByteArray();
        begun.reset();
        return Optional.of(whole);
    }
}
