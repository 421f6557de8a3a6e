package io.aggkit.internal.store.pages;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;

/**
 * The blocks that one commit adds to a journal.
 *
 * @param takenFromInbox the blocks whose rows it holds, which go with the same commit
 */
record Append(long firstBlock, List<byte[]> blocks, LongArrayList takenFromInbox) {
    long nextBlock() {
        return firstBlock + blocks.size();
    }

    long bytes() {
        return blocks.stream().mapToLong(block -> block.length).sum();
    }
}
