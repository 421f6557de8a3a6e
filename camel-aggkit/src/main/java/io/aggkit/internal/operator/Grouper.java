package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Decides which group each row belongs to. Groups are numbered, and the number of one taken out may be used again. */
public interface Grouper {
    /** In place of the slot of a prepared column. */
    int UNUSED = -1;

    /** Some groups, with a column for each part of their keys. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Groups(int[] numbers, List<Column> keys) {}

    /** The rows with their places in the input, where its groups need those. */
    default Batch withPlaces(Batch prepared) {
        return prepared;
    }

    int[] assign(Batch prepared);

    /** For each of these groups the total that its rows count in too; null if they have none. */
    default int @Nullable [] totalsOf(int[] groups) {
        return null;
    }

    /** The number here of a group that another of its kind has. */
    default int adopt(Grouper other, int group) {
        return group;
    }

    /** About how much of the heap it takes. */
    default long bytes() {
        return capacity() * 128L;
    }

    /** One more than the highest number given out. */
    int capacity();

    default Groups takeClosed() {
        throw new IllegalStateException("These groups close only at the end");
    }

    Groups takeAll();

    /** As {@link #takeAll()}, for one whose result groups are made of those that it has given out. */
    default Groups takeAll(GroupingOperator contents) {
        return takeAll();
    }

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
