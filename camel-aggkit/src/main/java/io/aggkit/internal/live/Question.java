package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Asks for open groups: those of a key, or the next few of all.
 *
 * @param partition on Kafka, the one that is asked for all
 * @param began with {@code serial}, the place in {@link Space#BEGAN} to go on from
 * @param serialsEnd groups from this serial on have begun since the first question
 */
public record Question(@Nullable GroupKey key, int partition, long began, long serial, long serialsEnd) {
    public static Question of(GroupKey key) {
        return new Question(key, 0, 0, 0, 0);
    }

    public static Question ofAll(int partition) {
        return new Question(null, partition, 0, 0, Long.MAX_VALUE);
    }

    public void write(Encoder out) {
        out.writeBoolean(key != null);
        if (key != null) {
            key.write(out);
        }
        LongStream.of(partition, began, serial, serialsEnd).forEach(out::writeLong);
    }

    public static Question read(Decoder in) {
        return new Question(
                in.readBoolean() ? GroupKey.read(in) : null,
                in.readBelow(Integer.MAX_VALUE),
                in.readLong(),
                in.readLong(),
                in.readLong());
    }
}
