package io.aggkit.internal.spill;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.JoinedColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Batches of one width in order: in the heap while its {@link Workspace} has room, and then in a file. Any thread may use it. */
public final class BatchStore implements Iterable<Batch> {
    /** A result below this part of the budget is read back into the heap. */
    private static final int SMALL_PART = 8;

    private final Workspace space;
    private final SpillFile file;
    private final Workspace.Account account;

    /** Each is a {@link Batch} or a {@link SpilledBatch}; null once it is taken. */
    private final List<@Nullable Object> blocks = new ArrayList<>();

    /** By block, the rows before it; then all rows. */
    private final LongArrayList starts = LongArrayList.of(0);

    /** Small batches that wait to be written together. */
    private final List<Batch> pending = new ArrayList<>();

    private long pendingBytes;
    private long heapBytes;
    private long bytes;
    private boolean isInHeap;

    public BatchStore(Workspace space, SpillFile file) {
        this.space = space;
        this.file = file;
        this.account = space.account();
    }

    /** Result rows, as the only column of a batch. */
    public static Batch resultRows(Column rows) {
        return new Batch(rows.size(), new Column[] {rows}, Origin.RESULT, Conventions.DEFAULT, new BatchFindings(0));
    }

    /** @param batch has had its turn, and holds nothing but its rows */
    public void add(Batch batch) {
        if (batch.size() > 0) {
            append(batch, batch.bytes());
            space.makeRoom();
        }
    }

    /** Adds a batch of any size in blocks that are quick to read back. */
    public void addInBlocks(Batch batch) {
        for (int from = 0; from < batch.size(); from += space.grain()) {
            add(batch.range(from, Math.min(batch.size(), from + space.grain())));
        }
    }

    private synchronized void append(Batch batch, long size) {
        bytes += size;
        isInHeap = isInHeap || space.admit(this);
        if (isInHeap) {
            addBlock(batch, batch.size());
            heapBytes += size;
            account.set(heapBytes);
            return;
        }
        if (!pending.isEmpty() && !pending.get(0).conventions().equals(batch.conventions())) {
            flush();
        }
        pending.add(batch);
        pendingBytes += size;
        if (pendingBytes >= space.blockBytes() / 2) {
            flush();
        }
    }

    private void addBlock(Object block, int rows) {
        blocks.add(block);
        starts.add(starts.topLong() + rows);
    }

    private void flush() {
        if (!pending.isEmpty()) {
            Batch all = pending.size() == 1
                    ? pending.get(0)
                    : space.ledger().join(pending, pending.get(0).conventions());
            SpilledBatch.cut(all, pendingBytes, space)
                    .forEach(piece -> addBlock(SpilledBatch.write(piece, file, space), piece.size()));
            pending.clear();
            pendingBytes = 0;
        }
    }

    /** The blocks keep their numbers, since they may be being read. */
    synchronized void spill() {
        blocks.replaceAll(block -> block instanceof Batch batch ? SpilledBatch.write(batch, file, space) : block);
        isInHeap = false;
        heapBytes = 0;
        account.set(0);
    }

    /** How many blocks there are. They are the batches that were added, or parts or runs of those. */
    public synchronized int size() {
        flush();
        return blocks.size();
    }

    public synchronized long rows() {
        flush();
        return starts.topLong();
    }

    /** How many rows come before a block. */
    public synchronized long startOf(int block) {
        return starts.getLong(block);
    }

    /** About how much of the heap all its rows would take. */
    public synchronized long bytes() {
        return bytes;
    }

    public Batch get(int number) {
        Object block;
        synchronized (this) {
            block = Objects.requireNonNull(blocks.get(number));
        }
        return block instanceof SpilledBatch spilled ? spilled.read(space.ledger()) : (Batch) block;
    }

    /** As {@link #get}, for the last time. */
    public Batch take(int number) {
        Batch batch = get(number);
        synchronized (this) {
            if (blocks.set(number, null) instanceof Batch) {
                heapBytes = Math.max(0, heapBytes - bytes * batch.size() / starts.topLong() - 1);
                account.set(heapBytes);
            }
        }
        return batch;
    }

    /** The rows from one up to, but without, another, which is a later one. */
    public Batch range(long from, long to) {
        int block;
        synchronized (this) {
            flush();
            int found = Arrays.binarySearch(starts.elements(), 0, starts.size(), from);
            block = found >= 0 ? found : -found - 2;
        }
        List<Batch> parts = new ArrayList<>();
        for (; startOf(block) < to; block++) {
            Batch batch = get(block);
            long start = startOf(block);
            parts.add(batch.range((int) Math.max(0, from - start), (int) Math.min(batch.size(), to - start)));
        }
        return parts.size() == 1
                ? parts.get(0)
                : space.ledger().join(parts, parts.get(0).conventions());
    }

    @Override
    public Iterator<Batch> iterator() {
        int size = size();
        return new Iterator<>() {
            private int next;

            @Override
            public boolean hasNext() {
                return next < size;
            }

            @Override
            public Batch next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return get(next++);
            }
        };
    }

    /**
     * Its one column, for after the run. It has to be in the {@linkplain Workspace#lastingFile lasting file}.
     *
     * @param change is applied to each block
     */
    public synchronized Column asColumn(UnaryOperator<Column> change) {
        flush();
        if (bytes > space.room() / SMALL_PART && blocks.stream().anyMatch(SpilledBatch.class::isInstance)) {
            return new StoredColumn(
                    blocks.stream().map(SpilledBatch.class::cast).toList(), change);
        }
        return JoinedColumn.of(IntStream.range(0, blocks.size())
                .mapToObj(block -> change.apply(get(block).column(0)))
                .toList());
    }

    /** Gives back its part of the heap. */
    public synchronized void clear() {
        Collections.fill(blocks, null);
        pending.clear();
        heapBytes = 0;
        account.set(0);
        space.forget(this);
    }
}
