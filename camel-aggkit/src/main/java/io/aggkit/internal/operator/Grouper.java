package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import java.util.List;
import java.util.function.IntConsumer;

/** Decides which group each row belongs to. Groups are numbered, and the number of one taken out may be used again. */
public interface Grouper {
    /** Some groups, with a column for each part of their keys. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Groups(int[] numbers, List<Column> keys) {}

    int[] assign(Batch prepared);

    /** One more than the highest number given out. */
    int capacity();

    default Groups takeClosed() {
        throw new IllegalStateException("These groups close only at the end");
    }

    Groups takeAll();

    /** The open groups, which stay open. */
    default Groups peek() {
        return takeAll();
    }

    default boolean hasOpen() {
        return true;
    }

    default boolean hasClosed() {
        return false;
    }

    /** Writes the keys, and calls back for the content of each group. */
    void write(Encoder out, IntConsumer writeGroup);

    void read(Decoder in, IntConsumer readGroup);
}
