package io.aggkit.internal.store.pages;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.state.Cursor;
import io.aggkit.internal.state.Memtable;
import io.aggkit.internal.state.PageCache;
import io.aggkit.internal.state.SortedEntries;
import io.aggkit.internal.state.StoredValue;
import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.StoredName;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads the runs of one name, through the cache. Any thread may use it. */
final class RunReader {
    private static final int MOST_BLOCKS_AT_ONCE = 512;
    private static final int MOST_CACHED_OF_A_SCAN = 4;

    private final StoredName name;
    private final BlockTable table;
    private final PageCache cache;

    RunReader(StoredName name, PageCache cache) {
        this.name = name;
        this.table = name.journal().part(BlockTable.Part.PAGES);
        this.cache = cache;
    }

    private static boolean isIndex(long block) {
        return (block & SortedRun.INDEX) == SortedRun.INDEX;
    }

    private byte @Nullable [] cached(long block) {
        return cache.get(new PageCache.Place(this, block), isIndex(block));
    }

    void keep(long block, byte[] data) {
        cache.put(new PageCache.Place(this, block), isIndex(block), data);
    }

    /** Frees the room of a run that is read no more. */
    void forget(SortedRun run) {
        for (int segment = 0; segment < run.segments().size(); segment++) {
            cache.remove(new PageCache.Place(this, run.block(segment, SortedRun.INDEX)), true);
        }
    }

    /** Passes each of the blocks on, in no order. */
    private void read(long[] numbers, boolean keeps, BiConsumer<Long, byte[]> reader) {
        LongArrayList missing = new LongArrayList();
        for (long number : numbers) {
            byte[] data = cached(number);
            if (data == null) {
                missing.add(number);
            } else {
                reader.accept(number, data);
            }
        }
        missing.sort(null);
        for (int from = 0; from < missing.size(); from += MOST_BLOCKS_AT_ONCE) {
            long[] wanted = missing.subList(from, Math.min(missing.size(), from + MOST_BLOCKS_AT_ONCE))
                    .toLongArray();
            List<BlockTable.Block> found = table.readAll(wanted).stream()
                    .filter(BlockTable.Block::isWhole)
                    .toList();
            if (found.size() < wanted.length) {
                throw name.damaged(
                        "state",
                        LongStream.of(wanted)
                                .filter(number -> found.stream().noneMatch(block -> block.number() == number))
                                .findFirst()
                                .orElseThrow());
            }
            for (BlockTable.Block block : found) {
                if (keeps) {
                    keep(block.number(), block.data());
                }
                reader.accept(block.number(), block.data());
            }
        }
    }

    private byte[] read(long number) {
        byte[][] data = {cached(number)};
        if (data[0] == null) {
            read(new long[] {number}, true, (same, bytes) -> data[0] = bytes);
        }
        return Objects.requireNonNull(data[0]);
    }

    /** Reads and checks all its blocks. */
    void load(SortedRun run) {
        for (int segment = 0; segment < run.segments().size(); segment++) {
            long first = run.block(segment, 0);
            LongStream pages =
                    LongStream.range(first, first + run.segments().get(segment).pages());
            read(
                    LongStream.concat(pages, LongStream.of(first + SortedRun.INDEX))
                            .toArray(),
                    true,
                    (number, data) -> {});
        }
    }

    /** The block of the one page that may hold the key, or -1. */
    private long pageOf(SortedRun run, byte[] key, long hash) {
        int segment = run.segmentOf(key);
        byte[] index = read(run.block(segment, SortedRun.INDEX));
        return SegmentIndex.mayHold(index, hash) ? run.block(segment, SegmentIndex.pageOf(index, key)) : -1;
    }

    /** Null if the run says nothing about the key. */
    @Nullable
    StoredValue find(SortedRun run, byte[] key, long hash) {
        long page = pageOf(run, key, hash);
        return page < 0 ? null : Page.find(read(page), key);
    }

    /** Puts what the run has for the keys into the table, and gives the other keys. */
    List<byte[]> findAll(SortedRun run, List<byte[]> keys, Memtable found) {
        List<byte[]> others = new ArrayList<>(keys.size());
        Map<Long, List<byte[]>> byPage = new Long2ObjectOpenHashMap<>();
        for (byte[] key : keys) {
            long page = pageOf(run, key, Digests.of(key));
            (page < 0 ? others : byPage.computeIfAbsent(page, first -> new ArrayList<>(1))).add(key);
        }
        read(byPage.keySet().stream().mapToLong(Long::longValue).toArray(), true, (page, data) -> {
            for (byte[] key : byPage.getOrDefault(page, List.of())) {
                StoredValue value = Page.find(data, key);
                if (value == null) {
                    others.add(key);
                } else {
                    found.put(key, value);
                }
            }
        });
        return others;
    }

    SortedEntries entriesOf(SortedRun run) {
        return key -> new RunCursor(run, key);
    }

    /** It reads ever more pages at once, the further it goes. */
    private final class RunCursor implements Cursor {
        private final SortedRun run;
        private final Deque<byte[]> ahead = new ArrayDeque<>();
        private byte @Nullable [] from;
        private int segment;
        private int nextPage;
        private int pagesAtOnce;
        private Page.Reader page = new Page.Reader(new byte[0]);
        private byte[] key = new byte[0];
        private StoredValue value = StoredValue.GONE;

        RunCursor(SortedRun run, byte @Nullable [] from) {
            this.run = run;
            this.from = from;
            this.pagesAtOnce = from == null ? SortedRun.MOST_PAGES : 1;
            if (from != null) {
                segment = run.segmentOf(from);
                nextPage = SegmentIndex.pageOf(read(run.block(segment, SortedRun.INDEX)), from);
            }
        }

        @Override
        public boolean next() {
            do {
                while (!page.next()) {
                    if (ahead.isEmpty() && !readAhead()) {
                        return false;
                    }
                    page = new Page.Reader(ahead.remove());
                }
            } while (from != null && page.compareKey(from) < 0);
            from = null;
            key = page.key();
            value = page.value();
            return true;
        }

        private boolean readAhead() {
            if (segment == run.segments().size()) {
                return false;
            }
            int pages = run.segments().get(segment).pages();
            long first = run.block(segment, nextPage);
            byte[][] read = new byte[Math.min(pagesAtOnce, pages - nextPage)][];
            read(
                    LongStream.range(first, first + read.length).toArray(),
                    pagesAtOnce <= MOST_CACHED_OF_A_SCAN,
                    (number, data) -> read[(int) (number - first)] = data);
            Collections.addAll(ahead, read);
            pagesAtOnce = Math.min(SortedRun.MOST_PAGES, 2 * pagesAtOnce);
            nextPage = (nextPage + read.length) % pages;
            segment += nextPage == 0 ? 1 : 0;
            return true;
        }

        @Override
        public byte[] key() {
            return key;
        }

        @Override
        public StoredValue value() {
            return value;
        }
    }
}
