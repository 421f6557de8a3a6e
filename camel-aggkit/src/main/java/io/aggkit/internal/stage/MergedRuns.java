package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workers;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs, of which the earlier wins a tie. Each step takes from all of them the rows up to the first that ends what has been
 * read of a run, and sorts those. So no row is compared by itself, and several steps can be worked out at once.
 */
final class MergedRuns {
    private static final int BLOCKS_READ = 2;

    /** What is read of a run, its copy, and the sorted copy. */
    private static final int BLOCKS_HELD = 2 * BLOCKS_READ;

    private final List<Head> heads = new ArrayList<>();
    private final Runnable atEnd;
    private final boolean readsCostly;
    private final SortOrder order;
    private final Conventions conventions;
    private final Workspace space;
    private long left;

    /** Sorted rows in blocks, each of which is asked for once, and in order. */
    record Source(int blocks, IntFunction<Batch> block, Runnable release) {
        static Source of(BatchStore run) {
            return new Source(run.size(), run::take, run::clear);
        }
    }

    private static final class Head {
        final Source run;
        final Deque<Batch> read = new ArrayDeque<>();
        int nextBlock;

        Head(Source run) {
            this.run = run;
        }

        boolean hasUnread() {
            return nextBlock < run.blocks;
        }

        void fill() {
            while (read.size() < BLOCKS_READ && hasUnread()) {
                read.add(run.block.apply(nextBlock++));
            }
        }
    }

    /** @param rows how many of them are wanted */
    private record Step(List<Batch> parts, boolean isSorted, int rows) {}

    /** @param readsCostly whether the blocks are worth reading on several threads */
    MergedRuns(
            List<Source> runs,
            boolean readsCostly,
            Runnable atEnd,
            SortOrder order,
            long limit,
            Conventions conventions,
            Workspace space) {
        runs.forEach(run -> heads.add(new Head(run)));
        this.readsCostly = readsCostly;
        this.atEnd = atEnd;
        this.order = order;
        this.left = limit;
        this.conventions = conventions;
        this.space = space;
    }

    /** @param file that of the runs, which it closes at the end */
    static MergedRuns of(
            List<BatchStore> runs,
            SpillFile file,
            SortOrder order,
            long limit,
            Conventions conventions,
            Workspace space) {
        int most = (int) Math.min(Integer.MAX_VALUE, Math.max(4, space.roomOfTask(BLOCKS_HELD) / space.blockBytes()));
        List<Source> sources = runs.stream().map(Source::of).toList();
        if (runs.size() <= most) {
            return new MergedRuns(sources, space.spills(), file::close, order, limit, conventions, space);
        }
        SpillFile other = space.newFile();
        List<BatchStore> longer = new ArrayList<>();
        for (int from = 0; from < runs.size(); from += most) {
            MergedRuns some = new MergedRuns(
                    sources.subList(from, Math.min(runs.size(), from + most)),
                    space.spills(),
                    () -> {},
                    order,
                    limit,
                    conventions,
                    space);
            BatchStore run = new BatchStore(space, other);
            while (some.hasMore()) {
                some.passSteps(run::add);
            }
            some.heads.forEach(head -> head.run.release.run());
            longer.add(run);
        }
        file.close();
        return of(longer, other, order, limit, conventions, space);
    }

    private boolean hasMore() {
        return left > 0 && !heads.isEmpty();
    }

    /** Passes on some rows, and tells whether there may be more. */
    boolean passMore(Sink next) {
        passSteps(next);
        if (!hasMore()) {
            heads.forEach(head -> head.run.release.run());
            atEnd.run();
        }
        return hasMore();
    }

    private void passSteps(Sink next) {
        long atOnce = space.roomOfTask(BLOCKS_HELD) / space.blockBytes() / Math.max(1, heads.size());
        List<Step> steps = new ArrayList<>();
        while (hasMore()
                && steps.size()
                        < Math.max(1, Math.min(atOnce, 2L * space.workers().threads()))) {
            steps.add(nextStep());
        }
        space.workers().map(steps, step -> work(step, next)).forEach(turns -> turns.forEach(Runnable::run));
    }

    private Step nextStep() {
        (readsCostly ? space.workers() : Workers.ONE)
                .forEach(heads.size(), head -> heads.get(head).fill());
        int bounding = -1;
        for (int head = 0; head < heads.size(); head++) {
            if (heads.get(head).hasUnread()) {
                Batch own = heads.get(head).read.getLast();
                Batch least = bounding < 0 ? null : heads.get(bounding).read.getLast();
                bounding = least == null || order.compare(own, own.size() - 1, least, least.size() - 1) < 0
                        ? head
                        : bounding;
            }
        }
        Batch bound = bounding < 0 ? null : heads.get(bounding).read.getLast();
        List<Batch> parts = new ArrayList<>();
        int givers = 0;
        for (int head = 0; head < heads.size(); head++) {
            int before = parts.size();
            take(heads.get(head).read, head == bounding ? null : bound, head < bounding, parts);
            givers += parts.size() > before ? 1 : 0;
        }
        for (Iterator<Head> all = heads.iterator(); all.hasNext(); ) {
            Head head = all.next();
            if (head.read.isEmpty() && !head.hasUnread()) {
                head.run.release.run();
                all.remove();
            }
        }
        int rows = (int) Math.min(left, parts.stream().mapToLong(Batch::size).sum());
        left -= rows;
        return new Step(parts, givers < 2, rows);
    }

    /** Takes the rows before the last of the bound, or all. */
    private void take(Deque<Batch> read, @Nullable Batch bound, boolean takesTies, List<Batch> parts) {
        while (!read.isEmpty()) {
            Batch block = read.remove();
            int count = bound == null ? block.size() : rowsBefore(block, bound, takesTies);
            if (count > 0) {
                parts.add(block.range(0, count));
            }
            if (count < block.size()) {
                read.push(block.range(count, block.size()));
                return;
            }
        }
    }

    private int rowsBefore(Batch block, Batch bound, boolean takesTies) {
        int low = 0;
        int high = block.size();
        while (low < high) {
            // All or nothing is the rule where the input was in order.
            int middle = low == 0 && high == block.size()
                    ? 0
                    : low == 1 && high == block.size() ? high - 1 : (low + high) >>> 1;
            int comparison = order.compare(block, middle, bound, bound.size() - 1);
            if (comparison < 0 || (comparison == 0 && takesTies)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private List<Runnable> work(Step step, Sink next) {
        List<Runnable> turns = new ArrayList<>();
        if (step.rows > 0) {
            Batch all = space.ledger().join(step.parts, conventions);
            step.parts.clear();
            int[] rows = step.isSorted ? RowSets.all(step.rows) : order.sort(all, step.rows);
            for (int from = 0; from < rows.length; from += space.grain()) {
                Batch some = all.pick(Arrays.copyOfRange(rows, from, Math.min(rows.length, from + space.grain())));
                turns.add(next.tryAhead(space.ledger().apart(some)));
            }
        }
        return turns;
    }
}
