package io.aggkit.internal.state;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;

/** Watches the heap for a store that lives on it. Only the collector knows the size of users' objects. */
final class HeapRoom {
    private static final double WORTH_A_COLLECTION = 0.85;
    private static final double FULL = 0.75;

    /** A store below this share of the heap is not what fills it. */
    private static final int HARMLESS_PART = 200;

    private static final int LOOKS_PER_HEAP = 20_000;
    private static final int PAUSE_PER_COLLECTION_TIME = 10;

    /** The pool of long-lived objects is the one that can have a threshold. */
    private static final List<MemoryPoolMXBean> TENURED = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    private final long heap = Runtime.getRuntime().maxMemory();
    private long bytesAtLook;
    private long nextCollection = System.nanoTime();
    private boolean full;

    /** @param bytes the estimated size of the store */
    void require(long bytes) {
        if (bytes < heap / HARMLESS_PART || (!full && Math.abs(bytes - bytesAtLook) < heap / LOOKS_PER_HEAP)) {
            return;
        }
        bytesAtLook = bytes;
        long began = System.nanoTime();
        if (share() < (full ? FULL : WORTH_A_COLLECTION)) {
            full = false;
        } else if (!full || began - nextCollection >= 0) {
            // What is in use may be mere garbage.
            System.gc();
            full = share() >= FULL;
            nextCollection = began + PAUSE_PER_COLLECTION_TIME * (System.nanoTime() - began);
        }
        if (full) {
            throw new HeapFull(heap);
        }
    }

    private double share() {
        return TENURED.stream()
                .map(MemoryPoolMXBean::getUsage)
                .mapToDouble(usage -> (double) usage.getUsed() / (usage.getMax() > 0 ? usage.getMax() : heap))
                .max()
                .orElse(0);
    }
}
