package io.aggkit.internal.window;

import io.aggkit.internal.value.Micros;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Combines the parts of one key's windows. If those come in order, each takes a few steps however many parts it has: the
 * older parts are kept combined from each of them on, and the newer ones as one.
 */
public final class WindowTotals {
    private static final int FEW_PARTS = 6;
    private static final int NO_GROUP = -1;

    private final Groups groups;
    private final boolean keepsTotals;

    /** The oldest is last. */
    private final LongArrayList olderStarts = new LongArrayList(0);

    private final IntArrayList olderTotals = new IntArrayList(0);
    private final LongArrayList newerStarts = new LongArrayList(0);
    private final LongArrayList newerIds = new LongArrayList(0);
    private int newerTotal = NO_GROUP;

    /** The totals are those of the parts that start from the one time up to the other. */
    private long from = Micros.NONE;

    private long to = Micros.NONE;

    /** Groups beside those of the parts. */
    public interface Groups {
        int open();

        void addPart(int group, long id);

        void addGroup(int group, int later);

        void free(int group);
    }

    /** @param keepsTotals false where a group is as large as its rows, so that totals would take room and save no time */
    public WindowTotals(Groups groups, boolean keepsTotals) {
        this.groups = groups;
        this.keepsTotals = keepsTotals;
    }

    /** A new group with the rows of the window. */
    public int of(Timeline line, Window window) {
        int total = groups.open();
        long place = line.ceiling(window.start());
        if (keepsTotals && hasManyParts(line, place, window.end())) {
            // The moment that ends a window stays out, since it may get further rows.
            moveTo(line, window.start(), window.end());
            if (!olderTotals.isEmpty()) {
                groups.addGroup(total, olderTotals.topInt());
            }
            if (newerTotal != NO_GROUP) {
                groups.addGroup(total, newerTotal);
            }
            place = line.ceiling(window.end());
        }
        for (; place != Timeline.NO_PLACE && line.start(place) < window.due(); place = line.next(place)) {
            groups.addPart(total, line.id(place));
        }
        return total;
    }

    private static boolean hasManyParts(Timeline line, long first, long end) {
        long place = first;
        for (int count = 0; count < FEW_PARTS && place != Timeline.NO_PLACE; count++) {
            place = line.next(place);
        }
        return place != Timeline.NO_PLACE && line.start(place) < end;
    }

    private void moveTo(Timeline line, long start, long end) {
        if (start < from || end < to) {
            clear();
        }
        while (!olderStarts.isEmpty() && olderStarts.topLong() < start) {
            olderStarts.popLong();
            groups.free(olderTotals.popInt());
        }
        if (!newerStarts.isEmpty() && newerStarts.getLong(0) < start) {
            makeOlder(start);
        }
        for (long place = line.ceiling(Math.max(start, to));
                place != Timeline.NO_PLACE && line.start(place) < end;
                place = line.next(place)) {
            newerTotal = newerTotal == NO_GROUP ? groups.open() : newerTotal;
            groups.addPart(newerTotal, line.id(place));
            newerStarts.add(line.start(place));
            newerIds.add(line.id(place));
        }
        from = start;
        to = end;
    }

    private void makeOlder(long start) {
        while (!newerStarts.isEmpty() && newerStarts.topLong() >= start) {
            int total = groups.open();
            groups.addPart(total, newerIds.popLong());
            if (!olderTotals.isEmpty()) {
                groups.addGroup(total, olderTotals.topInt());
            }
            olderStarts.add(newerStarts.popLong());
            olderTotals.add(total);
        }
        clearNewer();
    }

    private void clearNewer() {
        if (newerTotal != NO_GROUP) {
            groups.free(newerTotal);
        }
        newerTotal = NO_GROUP;
        newerStarts.clear();
        newerIds.clear();
    }

    /** Call it when the part with this start has got a row. */
    public void noteChange(long start) {
        if (start < to) {
            clear();
        }
    }

    public void clear() {
        olderTotals.forEach((int total) -> groups.free(total));
        olderTotals.clear();
        olderStarts.clear();
        clearNewer();
        from = Micros.NONE;
        to = Micros.NONE;
    }
}
