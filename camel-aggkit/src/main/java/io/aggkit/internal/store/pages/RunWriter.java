package io.aggkit.internal.store.pages;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import io.aggkit.internal.store.BlockTable;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Cuts entries, which come in the order of their keys, into the pages and segments of a run. */
final class RunWriter {
    /** Two fit a page of SQLite, and PostgreSQL keeps one in its row. */
    private static final int PAGE_BYTES = 1880;

    private static final int BYTES_BESIDE_ENTRY = 4;

    private final long id;
    private final Consumer<List<BlockTable.Block>> segmentSink;
    private final Page.Writer page = new Page.Writer();
    private final List<SortedRun.Segment> segments = new ArrayList<>();
    private final List<BlockTable.Block> blocks = new ArrayList<>();
    private final List<byte[]> bounds = new ArrayList<>();
    private final LongArrayList hashes = new LongArrayList();
    private byte[] lastKey = new byte[0];
    private long segmentBytes;
    private long bytes;
    private long entries;
    private long gone;

    RunWriter(long id, Consumer<List<BlockTable.Block>> segmentSink) {
        this.id = id;
        this.segmentSink = segmentSink;
    }

    void add(byte[] key, StoredValue value) {
        if (page.size() > 0 && page.size() + BYTES_BESIDE_ENTRY + key.length + value.bytes().length > PAGE_BYTES) {
            endPage();
            if (blocks.size() == SortedRun.MOST_PAGES || segmentBytes >= (long) SortedRun.MOST_PAGES * PAGE_BYTES) {
                endSegment();
            }
        }
        if (page.size() == 0) {
            bounds.add(Arrays.copyOf(key, Arrays.mismatch(key, lastKey) + 1));
        }
        page.add(key, value);
        if (!Space.of(key).isOrdered()) {
            hashes.add(Digests.of(key));
        }
        lastKey = key;
        entries++;
        gone += value.isGone() ? 1 : 0;
    }

    private void endPage() {
        segmentBytes += page.size();
        blocks.add(BlockTable.Block.of(SortedRun.blockOf(id, segments.size(), blocks.size()), page.take()));
    }

    private void endSegment() {
        blocks.add(BlockTable.Block.of(
                SortedRun.blockOf(id, segments.size(), SortedRun.INDEX), SegmentIndex.write(bounds, hashes)));
        segments.add(new SortedRun.Segment(bounds.get(0), bounds.size()));
        segmentSink.accept(blocks);
        bytes += segmentBytes;
        segmentBytes = 0;
        blocks.clear();
        bounds.clear();
        hashes.clear();
    }

    /** None without entries. */
    List<SortedRun> finish() {
        if (entries == 0) {
            return List.of();
        }
        endPage();
        endSegment();
        return List.of(new SortedRun(id, segments, bytes, entries, gone));
    }
}
