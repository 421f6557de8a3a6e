package io.aggkit.internal.format;

import io.aggkit.internal.column.Batch;
import org.jspecify.annotations.Nullable;

/** Turns chunks of one format into batches. Several threads call it at once. */
@FunctionalInterface
public interface ChunkParser {
    /** @throws BadLine with a line of this chunk */
    Parsed parse(Chunk chunk);

    /** For the end of a text, from the start of a record that it does not finish. Null if that fails the whole text. */
    default @Nullable Parsed parseLast(Chunk rest) {
        return null;
    }

    /**
     * @param lines how many lines the batch covers
     * @param unfinished what is wrong if the record after those lines, which the chunk only begins, never ends
     */
    record Parsed(
            Batch batch,
            LineOrigin origin,
            long lines,
            @Nullable String unfinished) {}
}
