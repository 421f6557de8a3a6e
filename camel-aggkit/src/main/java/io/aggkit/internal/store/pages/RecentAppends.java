package io.aggkit.internal.store.pages;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The last commits of a journal, which it makes again if a server has failed over without them. */
final class RecentAppends {
    private static final long MOST_BYTES = 8 << 20;
    private static final int BYTES_BESIDE_BLOCKS = 150;

    private final Deque<Append> appends = new ArrayDeque<>();
    private long bytes;

    void add(Append append) {
        appends.add(append);
        bytes += append.bytes() + BYTES_BESIDE_BLOCKS;
        while (bytes > MOST_BYTES) {
            bytes -= appends.remove().bytes() + BYTES_BESIDE_BLOCKS;
        }
    }

    void clear() {
        appends.clear();
        bytes = 0;
    }

    /** The commits that bring a journal which ends before this block up to date; none if they are no longer all here. */
    List<Append> from(long block) {
        List<Append> later =
                appends.stream().filter(append -> append.firstBlock() >= block).toList();
        return !later.isEmpty() && later.get(0).firstBlock() == block ? later : List.of();
    }
}
