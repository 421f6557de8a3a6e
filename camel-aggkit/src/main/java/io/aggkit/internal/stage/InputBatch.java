package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import org.jspecify.annotations.Nullable;

/**
 * A batch as it was read, and what has been made of it before its turn.
 *
 * @param prepared what the stateless stages have made of it, if they could
 * @param rest all that is left to do for the one {@link Run} that has worked ahead on it
 */
public record InputBatch(
        Batch input, @Nullable Batch prepared, @Nullable Runnable rest) {
    public InputBatch(Batch input, @Nullable Batch prepared) {
        this(input, prepared, null);
    }
}
