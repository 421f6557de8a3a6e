package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.operator.KeyedGroups;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.RowRoutes;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workspace;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** The later rows of groups that grow with them. They wait on disk, and are added at the end for as many groups at a time as fit. */
final class DeferredRows {
    private static final int MOST_RANGES_AT_ONCE = 64;
    private static final int GRAINS_READ_AT_ONCE = 4;

    private final KeyedGroups groups;
    private final Workspace space;

    /** Their last column is their group. */
    private final BatchStore rows;

    private final long[] counts;

    /** @param groups opens no further group */
    DeferredRows(KeyedGroups groups, Workspace space, SpillFile file) {
        this.groups = groups;
        this.space = space;
        this.rows = new BatchStore(space, file);
        this.counts = new long[groups.size()];
    }

    void add(int[] numbers, Batch prepared) {
        long[] column = new long[numbers.length];
        for (int row = 0; row < numbers.length; row++) {
            column[row] = numbers[row];
            counts[numbers[row]]++;
        }
        rows.add(groups.deferred(prepared).plus(NumberColumn.of(column)));
    }

    /** @param finishUpTo is told when the groups before a number have all their rows, and takes them out */
    void addInRanges(long room, IntConsumer finishUpTo) {
        long mostRows = Math.max(1, room / Math.max(1, groups.bytesPerRow()));
        IntArrayList bounds = IntArrayList.of(0);
        long inRange = 0;
        for (int group = 0; group < counts.length; group++) {
            if (inRange + counts[group] > mostRows && group > bounds.topInt()) {
                bounds.add(group);
                inRange = 0;
            }
            inRange += counts[group];
        }
        bounds.add(counts.length);
        add(rows, bounds.toIntArray(), mostRows, finishUpTo);
    }

    /** @param bounds the first group of each range that these rows are in, and the end of the last */
    private void add(BatchStore own, int[] bounds, long mostRows, IntConsumer finishUpTo) {
        int ranges = bounds.length - 1;
        if (ranges == 1) {
            addRange(own, bounds[0], mostRows);
            own.clear();
            finishUpTo.accept(bounds[1]);
            return;
        }
        int perPart = (ranges + MOST_RANGES_AT_ONCE - 1) / MOST_RANGES_AT_ONCE;
        try (SpillFile file = space.newFile()) {
            List<BatchStore> parts = RowRoutes.stores((ranges + perPart - 1) / perPart, space, file);
            long step = Math.min((long) GRAINS_READ_AT_ONCE * space.grain(), mostRows / 2 + 1);
            for (long from = 0; from < own.rows(); from += step) {
                Batch batch = own.range(from, Math.min(own.rows(), from + step));
                int[] routes = groupsOf(batch);
                Arrays.setAll(routes, row -> {
                    int found = Arrays.binarySearch(bounds, routes[row]);
                    return (found >= 0 ? found : -found - 2) / perPart;
                });
                RowRoutes.distribute(batch, routes, parts);
            }
            own.clear();
            for (int part = 0; part < parts.size(); part++) {
                add(
                        parts.get(part),
                        Arrays.copyOfRange(bounds, part * perPart, Math.min(ranges, (part + 1) * perPart) + 1),
                        mostRows,
                        finishUpTo);
            }
        }
    }

    private void addRange(BatchStore own, int first, long mostRows) {
        if (own.rows() > mostRows) {
            groups.addLarge(first, own, own.rows(), space);
        } else {
            own.forEach(batch -> groups.add(groupsOf(batch), batch));
        }
    }

    private static int[] groupsOf(Batch batch) {
        NumberColumn column = (NumberColumn) batch.column(batch.width() - 1);
        int[] numbers = new int[batch.size()];
        Arrays.setAll(numbers, row -> (int) column.unscaled(row));
        return numbers;
    }
}
