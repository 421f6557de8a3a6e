package io.aggkit.internal.format;

import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The chunks of a text, in order. */
interface Chunks {
    /**
     * Null at the end. Any thread may read the chunk, and again; that may throw {@link BadLine}.
     *
     * @throws BadLine with a line of the chunk that would have come
     */
    @Nullable
    Supplier<Chunk> next() throws IOException;

    boolean hasEnded();

    /** Whether the last one was much larger than it should be, as a long line makes it, so that few should be read ahead. */
    default boolean areLarge() {
        return false;
    }

    /** Takes back a chunk that nothing refers to any more. */
    default void recycle(Chunk chunk) {}
}
