package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.operator.KeyedGroups;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.RowRoutes;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some of the groups of a whole input. Once it spills, it opens no further group: the rows of other keys go to disk by hash, each part to
 * be a partition in its turn. If its groups grow with their rows, their later rows wait on disk too.
 */
final class GroupPartition {
    private static final int GRAINS_WRITTEN_AT_ONCE = 4;

    private static final int BLOCKS_PER_GRAIN = 8;

    private final int depth;
    private final Workspace space;

    /** Null once it is finished. */
    private @Nullable KeyedGroups groups;

    /** By group, the place of its first row in the input. */
    private LongArrayList firstPlaces = new LongArrayList();

    /** Its rows, if it has begun on disk. Their last column is their place. */
    private @Nullable BatchStore stored;

    private boolean spills;
    private List<BatchStore> overflow = List.of();
    private final List<Batch> strangers = new ArrayList<>(0);
    private long strangerRows;
    private long strangerBytes;
    private @Nullable DeferredRows deferred;

    GroupPartition(KeyedGroups groups, int depth, Workspace space) {
        this.groups = groups;
        this.depth = depth;
        this.space = space;
    }

    private KeyedGroups groups() {
        return Objects.requireNonNull(groups);
    }

    int size() {
        return groups().size();
    }

    long bytes() {
        return groups().bytes() + 2L * Long.BYTES * size();
    }

    boolean spills() {
        return spills;
    }

    /** Its groups, dealt out by hash. Only the first partition is divided, whose groups are numbered as they began. */
    List<GroupPartition> divide(int count) {
        List<KeyedGroups> parts =
                Stream.generate(groups()::sibling).limit(count).toList();
        int[][] dealt = groups().divide(parts);
        List<GroupPartition> partitions = new ArrayList<>();
        for (int part = 0; part < count; part++) {
            GroupPartition partition = new GroupPartition(parts.get(part), 1, space);
            IntStream.of(dealt[part]).forEach(partition.firstPlaces::add);
            partitions.add(partition);
        }
        return partitions;
    }

    /** @param places of each row in the input */
    void add(Batch rows, IntToLongFunction places) {
        if (rows.size() == 0) {
            return;
        }
        if (overflow.isEmpty()) {
            int[] numbers = groups().assign(rows);
            for (int row = 0; depth > 0 && firstPlaces.size() < size(); row++) {
                if (numbers[row] == firstPlaces.size()) {
                    firstPlaces.add(places.applyAsLong(row));
                }
            }
            add(numbers, rows);
            return;
        }
        int[] found = groups().find(rows);
        int[] sides = new int[found.length];
        Arrays.setAll(sides, row -> found[row] >>> (Integer.SIZE - 1));
        int[][] bySide = RowRoutes.rowsOf(sides, 2);
        if (bySide[0].length > 0) {
            add(
                    IntStream.of(bySide[0]).map(row -> found[row]).toArray(),
                    bySide[1].length == 0 ? rows : rows.pick(bySide[0]));
        }
        if (bySide[1].length > 0) {
            long[] theirs = new long[bySide[1].length];
            Arrays.setAll(theirs, row -> places.applyAsLong(bySide[1][row]));
            strangers.add((bySide[0].length == 0 ? rows : rows.copyOf(bySide[1])).plus(NumberColumn.of(theirs)));
            strangerRows += theirs.length;
            strangerBytes += strangers.get(strangers.size() - 1).bytes();
            if (strangerRows >= (long) GRAINS_WRITTEN_AT_ONCE * space.grain() || strangerBytes > space.grainBytes()) {
                flush();
            }
        }
    }

    private void add(int[] numbers, Batch rows) {
        if (deferred == null) {
            groups().add(numbers, rows);
        } else {
            deferred.add(numbers, rows);
        }
    }

    /** Writes out the rows of other keys that it still holds. */
    void flush() {
        if (!strangers.isEmpty()) {
            Batch all = space.ledger().join(strangers, strangers.get(0).conventions());
            strangers.clear();
            strangerRows = 0;
            strangerBytes = 0;
            RowRoutes.distribute(all, groups().routes(all, overflow.size(), depth + 1), overflow);
        }
    }

    void spillTo(SpillFile file, int parts) {
        spills = true;
        overflow = groups().hasKeys() ? RowRoutes.stores(parts, space, file) : List.of();
        deferred = groups().growsWithRows() ? new DeferredRows(groups(), space, file) : null;
    }

    /** Takes its rows from disk, if it has begun there. So many partitions do that at once. */
    void load(SpillFile file, int parts, int atOnce) {
        BatchStore rows = stored;
        stored = null;
        for (int block = 0; rows != null && block < rows.size(); block++) {
            Batch placed = rows.take(block);
            NumberColumn places = (NumberColumn) placed.column(placed.width() - 1);
            add(placed.slots(0, placed.width() - 1), places::unscaled);
            if (!spills
                    && block + 1 < rows.size()
                    && bytes() > space.roomOfTask(atOnce) * (groups().growsWithRows() ? 1 : 1.5)) {
                spillTo(file, parts);
            }
        }
        if (rows != null) {
            rows.clear();
        }
    }

    /** Some of its groups, with the places of their first rows as a last column. */
    private Batch finish(int from, int to, Conventions run) {
        long[] places = depth == 0
                ? LongStream.range(from, to).toArray()
                : Arrays.copyOfRange(firstPlaces.elements(), from, to);
        return groups().finish(from, to, run).plus(NumberColumn.of(places));
    }

    /** For one that has not spilled: its groups, each block finished when it is asked for. */
    MergedRuns.Source finishLazily(Conventions run, UnaryOperator<Batch> change) {
        int size = size();
        int rows = Math.max(1, space.rowsAtOnce(groups().bytesPerGroup()) / (depth == 0 ? 1 : BLOCKS_PER_GRAIN));
        return new MergedRuns.Source(
                (int) ((size + rows - 1L) / rows),
                block -> change.apply(finish(block * rows, (int) Math.min(size, (block + 1L) * rows), run)),
                () -> groups = null);
    }

    /**
     * Passes on its groups in order, with the places of their first rows, and gives the partitions for the keys that it has not taken.
     *
     * @param atOnce how many partitions do this at the same time
     */
    List<GroupPartition> finish(Conventions run, int atOnce, Consumer<Batch> finished) {
        flush();
        KeyedGroups own = groups();
        int[] done = {0};
        IntConsumer finishUpTo = end -> {
            int step = space.rowsAtOnce(own.bytesPerGroup());
            for (int from = done[0]; from < end; from += step) {
                int to = Math.min(end, from + step);
                finished.accept(finish(from, to, run));
                if (deferred != null) {
                    own.clear(from, to);
                }
            }
            done[0] = end;
        };
        if (deferred == null) {
            finishUpTo.accept(size());
        } else {
            deferred.addInRanges(space.roomOfTask(atOnce), finishUpTo);
        }
        List<GroupPartition> later = new ArrayList<>();
        for (BatchStore rows : overflow) {
            if (rows.rows() > 0) {
                GroupPartition partition = new GroupPartition(own.sibling(), depth + 1, space);
                partition.stored = rows;
                later.add(partition);
            }
        }
        groups = null;
        deferred = null;
        firstPlaces = new LongArrayList();
        return later;
    }
}
