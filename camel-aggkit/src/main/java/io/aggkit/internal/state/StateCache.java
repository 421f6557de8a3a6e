package io.aggkit.internal.state;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The part of the heap that the live state of one component may take. Any thread may use it. */
public final class StateCache {
    private static final long USUAL_BYTES = 128L << 20;
    private static final double MOST_OF_A_SMALL_HEAP = 0.45;
    private static final int PART_OF_A_LARGE_HEAP = 8;

    /** A start goes through up to twice this much of the journal. */
    private static final long MOST_CHANGED_BYTES = 24L << 20;

    private static final long MOST_DECODED_BYTES = 16L << 20;

    /** Entries that were read from the disk. */
    public final PageCache pages;

    /** Entries that are only in the journal yet. As many again may be on their way to the disk. */
    public final Budget changed;

    /** Groups that are kept as objects. */
    public final Budget decoded;

    /** @param bytes 0 for a share of the heap */
    public StateCache(long bytes) {
        long heap = Runtime.getRuntime().maxMemory();
        long all = bytes > 0
                ? bytes
                : Math.max(Math.min((long) (MOST_OF_A_SMALL_HEAP * heap), USUAL_BYTES), heap / PART_OF_A_LARGE_HEAP);
        changed = new Budget(Math.min(MOST_CHANGED_BYTES, all / 8));
        decoded = new Budget(Math.min(MOST_DECODED_BYTES, all / 8));
        pages = new PageCache(all - 2 * changed.bytes - decoded.bytes);
    }

    /** Room that all names share. One may take all of it while the others leave it free. */
    public static final class Budget {
        public final long bytes;
        private final AtomicLong used = new AtomicLong();
        private final AtomicInteger users = new AtomicInteger();

        private Budget(long bytes) {
            this.bytes = bytes;
        }

        public Share newShare() {
            return new Share();
        }

        /** What one name takes. */
        public final class Share {
            private volatile long own;

            public void set(long taken) {
                if (taken != own) {
                    used.addAndGet(taken - own);
                    if (taken == 0 || own == 0) {
                        users.addAndGet(own == 0 ? 1 : -1);
                    }
                    own = taken;
                }
            }

            /** Whether the room is used up, and this name has at least its even part of it. */
            public boolean isOver() {
                return own > 0 && used.get() > bytes && own >= bytes / Math.max(1, users.get());
            }
        }
    }
}
