package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of one operation: prepared rows go in, finished rows come out. */
public interface Operator {
    void add(Batch prepared);

    /** Adds rows that are known to be in the one open group, whatever the rule would say of them now. */
    default void extend(Batch prepared) {
        add(prepared);
    }

    default @Nullable GroupAggregates aggregates() {
        return null;
    }

    /** For a live group that was read with its keys in another order: the stored place of each. */
    default void reorderKeys(int[] places) {}

    /** Lets the run settle how the texts that groups have kept are read, and what time it is. */
    default void finishBy(Conventions run) {}

    /** Takes out what is finished, in the order in which it closed. */
    Batch takeClosed();

    /** Takes out all that is left, in the order in which it began. */
    Batch takeAll();

    /** The open groups as they would finish now. */
    default Batch peek(GroupAggregates.Effort effort) {
        return Finished.of(List.of(), ObjectColumn.repeat(null, 0));
    }

    /** The keys and aggregates of the open groups, for when their result cannot be worked out. */
    default List<Object> contents() {
        return List.of();
    }

    default boolean hasOpen() {
        return false;
    }

    boolean hasClosed();

    /** Whether an aggregate can refuse a row because of the rows before it. */
    default boolean canRefuse() {
        return false;
    }

    void write(Encoder out);

    void read(Decoder in);
}
