package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.InputLedger;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** A stable sort of any number of rows. It sorts what fits a task into a run, several at once, and merges those at the end. */
final class SpillingSort {
    /** A larger run would outgrow the processor's cache. */
    private static final int RUN_BYTES_PER_GRAIN = 4096;

    /** The rows, their copy, and the arrays of the sort. */
    private static final int COPIES = 3;

    private static final int GRAINS_SORTED_AT_ONCE = 16;

    private final SortOrder order;
    private final long limit;
    private final Conventions conventions;
    private final Workspace space;
    private final InputLedger ledger;
    private final Workspace.Account account;
    private final SpillFile file;
    private final List<BatchStore> runs = new ArrayList<>();
    private final List<Batch> held = new ArrayList<>();
    private long heldRows;
    private long heldBytes;

    /** @param limit how many of the first rows are needed */
    SpillingSort(SortOrder order, long limit, Conventions conventions, Workspace space) {
        this.order = order;
        this.limit = limit;
        this.conventions = conventions;
        this.space = space;
        this.ledger = space.ledger();
        this.account = space.account();
        this.file = space.newFile();
    }

    /** The rows of a batch that can be among the first. Any thread may ask. */
    Batch contenders(Batch keyed) {
        return limit < keyed.size() / 2 ? keyed.copyOf(order.sort(keyed, limit)) : keyed;
    }

    /** @param keyed has had its turn */
    void add(Batch keyed) {
        if (keyed.size() == 0) {
            return;
        }
        held.add(keyed);
        heldRows += keyed.size();
        heldBytes += keyed.bytes();
        if (heldRows / 2 > limit && held.size() > 1 && (heldRows > space.grain() || isFull())) {
            Batch all = ledger.join(held, conventions);
            forgetHeld();
            add(all.copyOf(order.sort(all, limit)));
        } else if (isFull()) {
            makeRuns();
        }
        account.set(heldBytes);
    }

    private boolean isFull() {
        int threads = space.workers().threads();
        return heldBytes > Math.min((long) RUN_BYTES_PER_GRAIN * space.grain() * threads, space.roomOfTask(COPIES));
    }

    private void forgetHeld() {
        held.clear();
        heldRows = 0;
        heldBytes = 0;
        account.set(0);
    }

    private void makeRuns() {
        int count = Math.min(held.size(), space.workers().threads());
        List<List<Batch>> shares = IntStream.range(0, count)
                .<List<Batch>>mapToObj(run ->
                        new ArrayList<>(held.subList(held.size() * run / count, held.size() * (run + 1) / count)))
                .toList();
        forgetHeld();
        runs.addAll(space.workers().map(shares, this::runOf));
    }

    private BatchStore runOf(List<Batch> batches) {
        Batch all = ledger.join(batches, conventions);
        batches.clear();
        int[] rows = order.sort(all, limit);
        int blockRows = (int) Math.max(1, (long) all.size() * space.blockBytes() / Math.max(1, all.bytes()));
        BatchStore run = new BatchStore(space, file);
        for (long from = 0; from < rows.length; from += blockRows) {
            run.add(all.copyOf(Arrays.copyOfRange(rows, (int) from, (int) Math.min(rows.length, from + blockRows))));
        }
        return run;
    }

    /** Passes its rows on in order, each time that it is asked, and tells whether there are more. */
    BooleanSupplier finish(Sink next) {
        if (!runs.isEmpty() || heldRows > (long) GRAINS_SORTED_AT_ONCE * space.grain()) {
            makeRuns();
            MergedRuns merged = MergedRuns.of(runs, file, order, limit, conventions, space);
            return () -> merged.passMore(next);
        }
        return () -> {
            if (!held.isEmpty()) {
                Batch all = ledger.join(held, conventions);
                forgetHeld();
                next.accept(all.pick(order.sort(all, limit)));
            }
            return false;
        };
    }
}
