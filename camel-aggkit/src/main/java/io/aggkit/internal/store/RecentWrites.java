package io.aggkit.internal.store;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The last writes of a journal, which it makes again if a server has failed over without them. */
final class RecentWrites {
    private static final long MOST_BYTES = 8 << 20;

    private final Deque<Write> writes = new ArrayDeque<>();
    private long bytes;

    /** @param isSnapshot whether the blocks take the place of all before them */
    record Write(long firstBlock, List<byte[]> blocks, boolean isSnapshot) {
        long nextBlock() {
            return firstBlock + blocks.size();
        }

        long bytes() {
            return blocks.stream().mapToLong(block -> block.length).sum();
        }
    }

    void add(Write write) {
        if (write.isSnapshot) {
            clear();
        }
        writes.add(write);
        bytes += write.bytes();
        while (bytes > MOST_BYTES) {
            bytes -= writes.remove().bytes();
        }
    }

    void clear() {
        writes.clear();
        bytes = 0;
    }

    /** The writes that bring a journal which ends before this block up to date; none if they are no longer all here. */
    List<Write> from(long block) {
        List<Write> later =
                writes.stream().filter(write -> write.firstBlock >= block).toList();
        return !later.isEmpty() && (later.get(0).firstBlock == block || later.get(0).isSnapshot) ? later : List.of();
    }
}
