package io.aggkit.internal.spill;

import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How much of the heap all running steps of this JVM may hold together.
 *
 * @param limit in bytes
 * @param directory where the rest goes
 * @param grain how many rows are worth a task. All other sizes in rows are multiples of it
 */
public record MemoryBudget(long limit, Path directory, int grain) {
    static final AtomicLong USED = new AtomicLong();

    private static final int GRAIN = 4096;
    private static final double SHARE_OF_HEAP = 0.4;

    public static final MemoryBudget DEFAULT = of(0, null);

    /** For what has to be in the heap in the end. */
    public static final MemoryBudget UNLIMITED = new MemoryBudget(Long.MAX_VALUE, DEFAULT.directory, GRAIN);

    /** @param megabytes 0 for a share of the heap */
    public static MemoryBudget of(int megabytes, @Nullable String directory) {
        return new MemoryBudget(
                megabytes > 0
                        ? (long) megabytes << 20
                        : (long) (Runtime.getRuntime().maxMemory() * SHARE_OF_HEAP),
                Path.of(Objects.requireNonNullElse(directory, System.getProperty("java.io.tmpdir"))),
                GRAIN);
    }

    /** What the running steps hold now. */
    public static long used() {
        return USED.get();
    }
}
