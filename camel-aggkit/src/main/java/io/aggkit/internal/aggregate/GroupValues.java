package io.aggkit.internal.aggregate;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The different values of many groups in one table, each group's in the order in which they first came. Equal keys are one value. */
final class GroupValues {
    private static final int END = -1;
    private static final int LEAST_GARBAGE = 1024;

    private final Conventions conventions;
    private KeyTable table;

    // By group. One that is cleared gets a new owner, so its entries are never found again.
    private int[] owners = new int[0];
    private int[] firsts = new int[0];
    private int[] lasts = new int[0];
    private int[] sizes = new int[0];
    private final BitSet hasMissing = new BitSet(0);

    // By entry
    private IntArrayList next = new IntArrayList();
    private @Nullable LongArrayList counts;

    private int lastOwner;
    private int garbage;

    GroupValues(Conventions conventions, boolean isCounting) {
        this.conventions = conventions;
        this.table = new KeyTable(2, conventions).unlimited();
        this.counts = isCounting ? new LongArrayList() : null;
    }

    void grow(int capacity) {
        owners = Arrays.copyOf(owners, capacity);
        firsts = Arrays.copyOf(firsts, capacity);
        lasts = Arrays.copyOf(lasts, capacity);
        sizes = Arrays.copyOf(sizes, capacity);
    }

    /** @param times how often each row stands; null for once */
    void add(int[] groups, Column values, long @Nullable [] times) {
        int[] ownerOfRow = new int[groups.length];
        for (int row = 0; row < groups.length; row++) {
            owners[groups[row]] = owners[groups[row]] == 0 ? ++lastOwner : owners[groups[row]];
            ownerOfRow[row] = owners[groups[row]];
        }
        int[] entries = table.addAll(new Keys(groups.length, conventions, values).ownedBy(ownerOfRow));
        for (int row = 0; row < groups.length; row++) {
            if (entries[row] == next.size()) {
                link(groups[row], entries[row], values.isMissing(row));
            }
        }
        if (counts != null) {
            counts.size(next.size());
            for (int row = 0; row < groups.length; row++) {
                counts.elements()[entries[row]] += times == null ? 1 : times[row];
            }
        }
    }

    void add(int group, Column values, long @Nullable [] times) {
        int[] groups = new int[values.size()];
        Arrays.fill(groups, group);
        add(groups, values, times);
    }

    private void link(int group, int entry, boolean isMissing) {
        next.add(END);
        if (sizes[group]++ == 0) {
            firsts[group] = entry;
        } else {
            next.set(lasts[group], entry);
        }
        lasts[group] = entry;
        if (isMissing) {
            hasMissing.set(group);
        }
    }

    /** How many of a group's values are not missing. */
    int present(int group) {
        return sizes[group] - (hasMissing.get(group) ? 1 : 0);
    }

    private int[] entriesOf(int group, int most) {
        int[] entries = new int[Math.min(most, sizes[group])];
        for (int place = 0; place < entries.length; place++) {
            entries[place] = place == 0 ? firsts[group] : next.getInt(entries[place - 1]);
        }
        return entries;
    }

    Column of(int group) {
        return firstOf(group, Integer.MAX_VALUE);
    }

    Column firstOf(int group, int most) {
        return table.column(1).select(entriesOf(group, most)).compact();
    }

    /** All ones unless it counts. */
    long[] countsOf(int group) {
        LongArrayList known = counts;
        return IntStream.of(entriesOf(group, Integer.MAX_VALUE))
                .mapToLong(entry -> known == null ? 1 : known.getLong(entry))
                .toArray();
    }

    void clear(int group) {
        garbage += sizes[group];
        forget(group);
        if (garbage > Math.max(LEAST_GARBAGE + sizes.length, next.size() / 2)) {
            int[] groups = IntStream.range(0, sizes.length)
                    .filter(own -> sizes[own] > 0)
                    .toArray();
            List<Column> values = IntStream.of(groups).mapToObj(this::of).toList();
            List<long[]> times = IntStream.of(groups).mapToObj(this::countsOf).toList();
            IntStream.of(groups).forEach(this::forget);
            table = new KeyTable(2, conventions).unlimited();
            next = new IntArrayList();
            counts = counts == null ? null : new LongArrayList();
            garbage = 0;
            lastOwner = 0;
            IntStream.range(0, groups.length).forEach(place -> add(groups[place], values.get(place), times.get(place)));
        }
    }

    private void forget(int group) {
        owners[group] = 0;
        sizes[group] = 0;
        hasMissing.clear(group);
    }

    long bytes() {
        return table.bytes() + 4L * Integer.BYTES * sizes.length + next.size() * (counts == null ? 6L : 18L);
    }
}
