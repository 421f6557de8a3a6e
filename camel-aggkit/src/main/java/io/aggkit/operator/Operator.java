package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Opening;
import java.util.List;

/** The state of one operation: prepared rows go in, finished rows come out. */
interface Operator {
    void add(Batch prepared);

    /** Lets the rows of the one input settle how the texts that groups have kept are read. */
    default void finishBy(Opening opening) {}

    /** Takes out what is finished, in the order in which it closed. */
    Output takeClosed();

    /** Takes out all that is left, in the order in which it began. */
    Output takeAll();

    /** The open groups as they would finish now. */
    Output peek(Totals.Effort effort);

    /** The keys and aggregates of the open groups, for when their result cannot be worked out. */
    List<Object> contents();

    boolean hasOpen();

    boolean hasClosed();

    /** Whether an aggregate can refuse a row because of the rows before it. */
    boolean canRefuse();

    void write(Encoder out);

    void read(Decoder in);
}
