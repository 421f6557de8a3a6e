package io.aggkit.rows;

import io.aggkit.operator.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The batches of one body, in order. */
interface Scan extends AutoCloseable {
    /** Null at the end. */
    Plan.@Nullable Ahead next();

    /** The columns that a header names; none if there is none. */
    default List<String> columns() {
        return List.of();
    }

    /** Whether a later row may have columns that the first ones lack, although there is a header. */
    default boolean mayWiden() {
        return false;
    }

    /** About how much text its batches so far were made of. */
    default long bytesRead() {
        return 0;
    }

    @Override
    void close();
}
