package io.aggkit.internal.store.pages;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.state.Cursor;
import io.aggkit.internal.state.Expiry;
import io.aggkit.internal.state.PageCache;
import io.aggkit.internal.state.SortedEntries;
import io.aggkit.internal.state.StoredValue;
import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.StoredName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Writes and deletes the runs of one name, and the manifest that lists those which count. Any thread may use it. */
final class RunFiles {
    private static final long MANIFEST = 0;
    private static final int SEGMENTS_DELETED_AT_ONCE = 2;

    final RunReader reader;
    private final StoredName name;
    private final BlockTable table;
    private final Database database;
    private final Runnable requireTenure;
    private final AtomicLong lastId = new AtomicLong();
    private long lastIdFound;

    /** @param requireTenure throws unless this process may still write */
    RunFiles(StoredName name, PageCache cache, Runnable requireTenure) {
        this.name = name;
        this.table = name.journal().part(BlockTable.Part.PAGES);
        this.database = name.database();
        this.reader = new RunReader(name, cache);
        this.requireTenure = requireTenure;
    }

    /** The runs, the newest first. */
    List<SortedRun> readManifest(StoredName.Head head) {
        Optional<BlockTable.Block> block = table.read(MANIFEST);
        lastId.set(Math.max(0, table.last()) >>> Integer.SIZE);
        List<SortedRun> runs = new ArrayList<>();
        Decoder in = block.filter(BlockTable.Block::isWhole)
                .map(whole -> new Decoder(whole.data()))
                .orElse(null);
        if (in == null ? head.checkpoints() > 0 : in.readLong() != head.checkpoints()) {
            throw name.damaged("state", MANIFEST);
        }
        if (in != null) {
            in.repeat(() -> runs.add(SortedRun.read(in)));
        }
        runs.forEach(run -> lastId.accumulateAndGet(run.id(), Math::max));
        lastIdFound = lastId.get();
        return runs;
    }

    void writeManifest(long checkpoint, List<SortedRun> runs) {
        Encoder out = new Encoder();
        out.writeLong(checkpoint);
        out.writeAll(runs, run -> run.write(out));
        table.delete(MANIFEST, MANIFEST + 1);
        table.insert(List.of(BlockTable.Block.of(MANIFEST, out.toBytes())));
    }

    void requireTenure() {
        requireTenure.run();
    }

    /** The number of the last run that the store had when the manifest was read. */
    long lastIdFound() {
        return lastIdFound;
    }

    /**
     * Merges layers into a new run, or into none if nothing is left.
     *
     * @param isOldest whether no entries lie below them, so that none need be hidden
     * @param caches whether its pages are likely to be read soon
     */
    List<SortedRun> merge(
            List<? extends SortedEntries> newestFirst,
            boolean isOldest,
            Expiry expiry,
            boolean caches,
            Runnable requireGoOn) {
        RunWriter writer = new RunWriter(lastId.incrementAndGet(), blocks -> {
            write(() -> {
                requireGoOn.run();
                table.insert(blocks);
            });
            if (caches) {
                blocks.forEach(block -> reader.keep(block.number(), block.data()));
            }
        });
        for (Cursor entries = new MergedCursor(newestFirst, null); entries.next(); ) {
            StoredValue value = entries.value();
            // The older versions of an entry that has expired have expired too.
            if (value.isGone() ? !isOldest : !expiry.covers(entries.key(), value.bytes())) {
                writer.add(entries.key(), value);
            }
        }
        return writer.finish();
    }

    private void write(Runnable work) {
        database.run(open -> {
            requireTenure.run();
            return database.withoutSync(same -> {
                work.run();
                return true;
            });
        });
    }

    /** Deletes the runs from one number up to, but without, another: a little at a time, so that no sender waits long. */
    void delete(long fromRun, long toRun, BooleanSupplier goesOn) {
        long end = SortedRun.blockOf(toRun, 0, 0);
        for (long from = SortedRun.blockOf(fromRun, 0, 0); goesOn.getAsBoolean(); ) {
            long first = table.sizes(from, 1).stream()
                    .map(Map.Entry::getKey)
                    .findAny()
                    .orElse(end);
            if (first >= end) {
                return;
            }
            long to = Math.min(end, first + SortedRun.blockOf(0, SEGMENTS_DELETED_AT_ONCE, 0));
            write(() -> {
                table.delete(first, to);
                database.shrink();
            });
            from = to;
        }
    }
}
