package io.aggkit.internal.exec;

import io.aggkit.internal.spill.MemoryBudget;
import io.aggkit.internal.spill.Workers;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntConsumer;

/**
 * The threads and the memory for a large body.
 *
 * @param threads how many work at once, the caller's own among them
 * @param chunkBytes how much each takes at a time
 */
public record Parallelism(Executor executor, int threads, int chunkBytes, MemoryBudget memory) implements Workers {
    /** Small enough for a core's own cache, and for a young generation to take as an ordinary array. */
    private static final int CHUNK_BYTES = 256 << 10;

    public Parallelism(Executor executor, int threads, int chunkBytes) {
        this(executor, threads, chunkBytes, MemoryBudget.DEFAULT);
    }

    public Parallelism with(MemoryBudget budget) {
        return new Parallelism(executor, threads, chunkBytes, budget);
    }

    @Override
    public void forEach(int tasks, IntConsumer task) {
        if (tasks < 2 || threads == 1) {
            Workers.ONE.forEach(tasks, task);
        } else {
            new SharedLoop(tasks, task).run(executor, Math.min(tasks, threads) - 1);
        }
    }

    public static Parallelism of(int threads) {
        return new Parallelism(ForkJoinPool.commonPool(), threads, CHUNK_BYTES);
    }

    public static Parallelism allCores() {
        return of(Runtime.getRuntime().availableProcessors());
    }
}
