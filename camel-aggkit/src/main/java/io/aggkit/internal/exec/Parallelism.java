package io.aggkit.internal.exec;

import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;

/**
 * How a large text is parsed.
 *
 * @param threads how many work at once, the caller's own among them
 * @param chunkBytes how much each takes at a time
 */
public record Parallelism(Executor executor, int threads, int chunkBytes) {
    /** Small enough for a core's own cache, and for a young generation to take as an ordinary array. */
    private static final int CHUNK_BYTES = 256 << 10;

    public static Parallelism of(int threads) {
        return new Parallelism(ForkJoinPool.commonPool(), threads, CHUNK_BYTES);
    }

    public static Parallelism allCores() {
        return of(Runtime.getRuntime().availableProcessors());
    }
}
