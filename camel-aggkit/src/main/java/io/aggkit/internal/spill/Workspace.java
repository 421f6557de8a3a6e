package io.aggkit.internal.spill;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.InputLedger;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One run's part of the {@link MemoryBudget}, with its threads and its temporary files. Batches may take half of the budget before they
 * go to disk, which leaves the other half to tables and to the work on them. Any thread may use it.
 */
public final class Workspace implements AutoCloseable {
    /** What no step can put on disk fails it before the heap is full. */
    private static final double MOST_OF_HEAP = 0.6;

    /** However busy the other steps are, one may have this part of the budget. */
    private static final int LEAST_PART = 16;

    private static final int BLOCKS_PER_BUDGET = 4096;
    private static final int MOST_BLOCK_BYTES = 128 << 10;
    private static final int LEAST_BLOCK_BYTES_PER_GRAIN = 2;
    private static final int UNCOUNTED_BYTES_PER_GRAIN = 64;

    private static final int BYTES_OF_ORDINARY_ROW = 256;

    private final MemoryBudget budget;
    private final Workers workers;
    private final boolean rowsAreInHeap;
    private final Holdings holdings = new Holdings();
    private @Nullable InputLedger ledger;
    private Cleaner.@Nullable Cleanable cleanable;
    private @Nullable Set<BatchStore> inHeap;
    private @Nullable SpillFile lasting;
    private volatile boolean spills;
    private volatile boolean isClosed;

    /** What has to be given back, also if a lazy result is never closed. */
    private static final class Holdings implements Runnable {
        private static final Cleaner CLEANER = Cleaner.create();

        final AtomicLong bytes = new AtomicLong();
        final List<SpillFile> files = new ArrayList<>(0);

        @Override
        public void run() {
            MemoryBudget.USED.addAndGet(-bytes.getAndSet(0));
            files.forEach(SpillFile::close);
        }
    }

    /** The memory of one holder. It is for one thread at a time. */
    public final class Account {
        private long counted;

        public void set(long bytes) {
            if (bytes != counted
                    && !isClosed
                    && (counted > 0 || bytes > (long) UNCOUNTED_BYTES_PER_GRAIN * budget.grain())) {
                watch();
                holdings.bytes.addAndGet(bytes - counted);
                MemoryBudget.USED.addAndGet(bytes - counted);
                counted = bytes;
            }
        }
    }

    /** @param rowsAreInHeap whether the body holds users' objects anyway, so that writing them out would free nothing */
    public Workspace(MemoryBudget budget, Workers workers, boolean rowsAreInHeap) {
        this.budget = budget;
        this.workers = workers;
        this.rowsAreInHeap = rowsAreInHeap;
    }

    /** One that keeps all in the heap, and works on the caller's thread. */
    public static Workspace inHeap() {
        return new Workspace(MemoryBudget.UNLIMITED, Workers.ONE, true);
    }

    private synchronized void watch() {
        if (cleanable == null) {
            cleanable = Holdings.CLEANER.register(this, holdings);
        }
    }

    public Workers workers() {
        return workers;
    }

    public int grain() {
        return budget.grain();
    }

    /** How many rows of this size are worth a task: a grain, or fewer if they are large. */
    public int rowsAtOnce(long bytesPerRow) {
        return (int) Math.max(1, Math.min(grain(), grainBytes() / Math.max(1, bytesPerRow)));
    }

    /** What a grain of ordinary rows takes at most. */
    public long grainBytes() {
        return (long) grain() * BYTES_OF_ORDINARY_ROW;
    }

    boolean rowsAreInHeap() {
        return rowsAreInHeap;
    }

    /** A stage that will hold rows asks for it when it starts. */
    public synchronized InputLedger ledger() {
        ledger = ledger != null ? ledger : new InputLedger();
        return ledger;
    }

    /** Takes each batch as it was read, in its turn. */
    public void noteInput(Batch input) {
        if (ledger != null) {
            ledger.add(input);
        }
    }

    public Account account() {
        return new Account();
    }

    /** How much this run may hold, beside the others. */
    public long room() {
        return Math.max(budget.limit() / LEAST_PART, budget.limit() - MemoryBudget.used() + holdings.bytes.get());
    }

    /** How much a task on rows may take while it works, if this many run at once. */
    public long roomOfTask(int tasks) {
        return room() / 2 / tasks;
    }

    /** How many bytes of rows are read from a file at once. */
    public int blockBytes() {
        return (int) Math.max(
                LEAST_BLOCK_BYTES_PER_GRAIN * (long) budget.grain(),
                Math.min(MOST_BLOCK_BYTES, budget.limit() / BLOCKS_PER_BUDGET));
    }

    /** Whether it holds more than this part of its room, although all batches are on disk. */
    public boolean holdsMoreThan(double part) {
        makeRoom();
        return holdings.bytes.get() > room() * part;
    }

    /** Has all stores go to disk if they take too much. Call it without the lock of one. */
    void makeRoom() {
        if (!spills && holdings.bytes.get() > room() / 2) {
            List<BatchStore> stores;
            synchronized (this) {
                spills = true;
                stores = inHeap == null ? List.of() : List.copyOf(inHeap);
                inHeap = null;
            }
            workers.forEach(stores.size(), store -> stores.get(store).spill());
        }
    }

    public boolean spills() {
        return spills;
    }

    /** Notes that a store has batches in the heap, unless it is too late for that. */
    synchronized boolean admit(BatchStore store) {
        if (!spills) {
            inHeap = inHeap != null ? inHeap : new HashSet<>();
            inHeap.add(store);
        }
        return !spills;
    }

    synchronized void forget(BatchStore store) {
        if (inHeap != null) {
            inHeap.remove(store);
        }
    }

    /** One that is made when it is first written to, and goes with the run at the latest. */
    public SpillFile newFile() {
        return new SpillFile(budget.directory(), this::own);
    }

    private synchronized void own(SpillFile file) {
        watch();
        holdings.files.removeIf(SpillFile::isClosed);
        holdings.files.add(file);
    }

    /** The file for what a result refers to. It goes when nothing does so any more, or when the run fails. */
    public synchronized SpillFile lastingFile() {
        lasting = lasting != null ? lasting : new SpillFile(budget.directory(), file -> {});
        return lasting;
    }

    /** @throws AggkitException if what has to stay in the heap nearly fills it */
    public static void requireHeap(long bytes, String what) {
        long heap = Runtime.getRuntime().maxMemory();
        if (bytes > heap * MOST_OF_HEAP) {
            throw new AggkitException(
                    what + " do not fit in the heap of " + (heap >> 20) + " MB, and cannot go to disk. Raise -Xmx");
        }
    }

    /** Ends a run that has failed. */
    public synchronized void discard() {
        if (lasting != null) {
            lasting.close();
        }
        close();
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        inHeap = null;
        if (cleanable != null) {
            cleanable.clean();
        }
    }
}
