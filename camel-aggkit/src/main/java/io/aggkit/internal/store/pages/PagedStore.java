package io.aggkit.internal.store.pages;

import io.aggkit.internal.state.Expiry;
import io.aggkit.internal.state.Memtable;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.state.StoredValue;
import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.StoredName;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One reading of a name's entries, with the changes since. After a failure it is dropped, and the name is read anew. */
final class PagedStore implements StateStore {
    private static final int BLOCK_BYTES = 1 << 20;

    /** A start goes through these. */
    private static final int MOST_BLOCKS_IN_JOURNAL = 10_000;

    private static final long MOST_BYTES_CHECKED_AT_START = 4 << 20;

    private final Journal journal;
    private final StateCache cache;
    private final StateCache.Budget.Share share;
    private final RunFiles files;
    private final Layers layers;
    private final Checkpoints checkpoints;
    private final Runnable onChange;
    private final boolean writes;
    private final Object tenure = new Object();
    final StoredName.Head head;

    private LongArrayList takenFromInbox = new LongArrayList(0);
    private long journalBlocks;
    private long journalBytes;
    private boolean wantsCheckpoint;

    /** Whether the next commit has changes that are in no journal block, and so has to be a checkpoint. */
    private boolean isBulk;

    private volatile Journal.@Nullable Step lastStep;

    /** @param writes false to leave the name to its owner, and keep all changes on the heap */
    PagedStore(
            Journal journal,
            StateCache cache,
            boolean writes,
            ReentrantLock lock,
            Checkpoints.Listener listener,
            Runnable onChange) {
        this.journal = journal;
        this.cache = cache;
        this.writes = writes;
        this.onChange = onChange;
        this.share = cache.changed.newShare();
        this.files = new RunFiles(journal.name, cache.pages, this::requireTenure);
        this.head = writes ? journal.open(tenure) : journal.name.head();
        this.layers = new Layers(files.reader, files.readManifest(head));
        this.checkpoints = new Checkpoints(journal, files, layers, cache, lock, listener);
        this.isBulk = head.format() == 1;
        if (!isBulk) {
            journal.name.replay(head, this::replay);
        }
        if (writes && Layers.bytesOf(layers.runs) <= MOST_BYTES_CHECKED_AT_START) {
            layers.runs.forEach(files.reader::load);
        }
    }

    private void replay(BlockTable.Block block) {
        for (Page.Reader changes = new Page.Reader(block.data()); changes.next(); ) {
            layers.journaled.put(changes.key(), changes.value());
        }
        journalBlocks++;
        journalBytes += block.data().length;
    }

    /** Call it once the state is accepted. */
    void beginUpkeep() {
        checkpoints.deleteUnlisted();
        checkpoints.mergeDue();
    }

    private void requireTenure() {
        journal.hold();
        if (!isCurrent()) {
            throw new StoreException(journal.name + " has changed since it was read", null);
        }
    }

    boolean isCurrent() {
        return !writes || journal.isReadBy(tenure);
    }

    @Override
    public StoredValue get(byte[] key) {
        return layers.get(key);
    }

    @Override
    public boolean readsInBatches() {
        return !layers.spilled.isEmpty() || Layers.bytesOf(layers.runs) > cache.pages.bytes / 4;
    }

    @Override
    public void getAll(List<byte[]> keys, Memtable found) {
        layers.getAll(keys, found);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> scan(byte[] from, int most) {
        return layers.scan(from, most);
    }

    @Override
    public boolean sweep(Expiry expiry) {
        checkpoints.expiry = expiry;
        return false;
    }

    @Override
    public boolean spill(Memtable changes) {
        if (!writes || changes.bytes() < cache.changed.bytes) {
            return false;
        }
        List<SortedRun> runs = new ArrayList<>(Layers.joined(merged(List.of(changes)), layers.spilled));
        for (List<SortedRun> due = dueOf(runs); !due.isEmpty(); due = dueOf(runs)) {
            int place = runs.indexOf(due.get(0));
            runs.removeAll(due);
            runs.addAll(place, merged(due));
            checkpoints.delete(due);
        }
        layers.spilled = runs;
        return true;
    }

    /** Merging them drops nothing that is gone, so that alone is no reason. */
    private static List<SortedRun> dueOf(List<SortedRun> spilled) {
        return List.copyOf(Tiers.dueBySize(spilled, run -> true));
    }

    private List<SortedRun> merged(List<?> newestFirst) {
        return files.merge(layers.entriesOf(newestFirst), false, Expiry.NONE, false, () -> {});
    }

    @Override
    public void discardSpilled() {
        checkpoints.delete(layers.spilled);
        layers.spilled = List.of();
    }

    @Override
    public void apply(Memtable changes) {
        if (!layers.spilled.isEmpty()) {
            layers.seal();
            layers.freeze();
            layers.unlisted = Layers.joined(layers.spilled, layers.unlisted);
            layers.spilled = List.of();
            isBulk = true;
        }
        if (layers.gathering.isEmpty()) {
            layers.gathering = changes;
        } else {
            changes.forEach(layers.gathering::put);
        }
        onChange.run();
    }

    void takeFromInbox(long block) {
        takenFromInbox.add(block);
        onChange.run();
    }

    /** Has the next commit leave no journal. */
    void requestCheckpoint() {
        wantsCheckpoint = true;
        onChange.run();
    }

    /** Whether a stop should write a checkpoint. */
    boolean canShrink() {
        return journalBlocks > 0 || !layers.gathering.isEmpty() || (checkpoints.isSmall() && !layers.runs.isEmpty());
    }

    long gatheredBytes() {
        return layers.gathering.bytes();
    }

    /** Whether changes have to wait until earlier ones are on the disk. */
    boolean isFull() {
        return checkpoints.isWriting && layers.journaled.bytes() > cache.changed.bytes;
    }

    boolean takesTooMuch() {
        return !checkpoints.isWriting && share.isOver();
    }

    /** Whether the next commit has to wait for the checkpoint that is being written. */
    boolean holdsUpCommit() {
        return checkpoints.isWriting && (isBulk || wantsCheckpoint);
    }

    /** The step that the last commit has tried, if it came so far. */
    Journal.@Nullable Step lastStep() {
        return lastStep;
    }

    /** Takes what has gathered, and gives the work of committing it. */
    Runnable seal() {
        Memtable changes = layers.seal();
        LongArrayList taken = takenFromInbox;
        takenFromInbox = taken.isEmpty() ? taken : new LongArrayList(0);
        LongArrayList inbox = taken.isEmpty() ? new LongArrayList(0) : taken;
        List<byte[]> blocks = isBulk ? List.of(new byte[0]) : blocksOf(changes);
        journalBlocks += blocks.size();
        journalBytes += blocks.stream().mapToLong(block -> block.length).sum();
        share.set(layers.journaled.bytes());
        boolean isDue =
                share.isOver() || journalBlocks >= MOST_BLOCKS_IN_JOURNAL || journalBytes >= cache.changed.bytes;
        Journal.Step append = Journal.Step.appending(blocks, inbox);
        lastStep = isBulk ? null : append;
        if (checkpoints.isWriting || !(isDue || isBulk || wantsCheckpoint)) {
            return () -> journal.write(append);
        }
        boolean bulk = isBulk;
        boolean waits = wantsCheckpoint;
        List<Object> frozen = freeze();
        if (bulk) {
            Function<Runnable, Journal.Step> step = work -> {
                Journal.Step checkpoint = Journal.Step.checkpoint(blocks, inbox, work);
                lastStep = checkpoint;
                return checkpoint;
            };
            return () -> checkpoints.write(frozen, step, () -> journal.nextBlock() + 1);
        }
        Runnable checkpoint = () -> checkpoints.write(frozen, Journal.Step::checkpoint, append::nextBlock);
        return () -> {
            journal.write(append);
            if (waits) {
                checkpoint.run();
            } else {
                checkpoints.inBackground(checkpoint);
            }
        };
    }

    private List<Object> freeze() {
        layers.freeze();
        share.set(0);
        journalBlocks = 0;
        journalBytes = 0;
        isBulk = false;
        wantsCheckpoint = false;
        checkpoints.isWriting = true;
        return layers.unlisted;
    }

    /** At least one, so that each commit moves the claim. */
    private static List<byte[]> blocksOf(Memtable changes) {
        List<byte[]> blocks = new ArrayList<>(1);
        Page.Writer block = new Page.Writer();
        changes.forEach((key, value) -> {
            if (block.size() >= BLOCK_BYTES) {
                blocks.add(block.take());
            }
            block.add(key, value);
        });
        blocks.add(block.take());
        return blocks;
    }

    boolean isIdle() {
        return checkpoints.isIdle();
    }

    void stopMerging() {
        checkpoints.stop();
    }

    /** Gives its room back. */
    void drop() {
        checkpoints.stop();
        share.set(0);
        layers.runs.forEach(files.reader::forget);
    }
}
