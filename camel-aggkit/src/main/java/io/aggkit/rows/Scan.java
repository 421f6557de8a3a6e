package io.aggkit.rows;

import io.aggkit.operator.Plan;
import org.jspecify.annotations.Nullable;

/** The batches of one body, in order. */
interface Scan extends AutoCloseable {
    /** Null at the end. */
    Plan.@Nullable Ahead next();

    @Override
    void close();
}
