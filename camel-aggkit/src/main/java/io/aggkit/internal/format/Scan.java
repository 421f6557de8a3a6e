package io.aggkit.internal.format;

import io.aggkit.internal.option.Option;
import io.aggkit.internal.stage.InputBatch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The batches of one body, in order. */
public interface Scan extends AutoCloseable {
    /** The rows in a batch, where no chunk of text decides that. */
    int BATCH_ROWS = 512;

    /** Null at the end. */
    @Nullable
    InputBatch next();

    /** The columns that a header names; none if there is none. */
    default List<String> columns() {
        return List.of();
    }

    /** What it has found out about the layout of its file, each under the option that would set it. */
    default Map<Option, String> settings() {
        return Map.of();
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
    default void close() {}
}
