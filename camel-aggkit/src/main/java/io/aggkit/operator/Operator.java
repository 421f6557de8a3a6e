package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;

/** The state of one operation: prepared rows go in, finished rows come out. */
interface Operator {
    void add(Batch prepared);

    /** Takes out what is finished, in the order in which it closed. */
    Output takeClosed();

    /** Takes out all that is left, in the order in which it began. */
    Output takeAll();

    void write(Encoder out);

    void read(Decoder in);
}
