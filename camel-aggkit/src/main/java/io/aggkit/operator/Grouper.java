package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import java.util.List;
import java.util.function.IntConsumer;

/** Decides which group each row belongs to. Groups are numbered, and the number of one taken out may be used again. */
interface Grouper {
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
