package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.key.Key;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.RowRoutes;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.UnusableValue;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code mode}, and any aggregate with {@code distinct}. */
final class ValueCounts implements Accumulator {
    private static final int ENTRY_BYTES = 64;
    private static final int MOST_PARTITIONS = 512;

    private final @Nullable String rankedColumn;

    /** Null for {@code mode}. */
    private final @Nullable Supplier<Accumulator> ofDistinct;

    private final Conventions conventions;
    private final GroupValues values;

    private ValueCounts(
            @Nullable Supplier<Accumulator> ofDistinct, @Nullable String rankedColumn, Conventions conventions) {
        this.ofDistinct = ofDistinct;
        this.rankedColumn = rankedColumn;
        this.conventions = conventions;
        this.values = new GroupValues(conventions, ofDistinct == null);
    }

    /** The most frequent value; of several, the one that came first. */
    static ValueCounts mode(Conventions conventions) {
        return new ValueCounts(null, null, conventions);
    }

    /**
     * Another aggregate, of each value once.
     *
     * @param rankedColumn the argument's name, if its values are ranks that the aggregate will compare
     */
    static ValueCounts distinct(
            Supplier<Accumulator> accumulators, @Nullable String rankedColumn, Conventions conventions) {
        return new ValueCounts(accumulators, rankedColumn, conventions);
    }

    @Override
    public void grow(int capacity) {
        values.grow(capacity);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        values.add(groups, arguments.column(0), null);
        for (int row = 0; rankedColumn != null && row < groups.length; row++) {
            requireOrder(values.firstOf(groups[row], 2), arguments, row, rankedColumn);
        }
    }

    /** Refuses a value of another kind as it comes, since its row is not known at the end. */
    private static void requireOrder(Column firstTwo, Batch arguments, int row, String column) {
        Rank rank = Rank.at(arguments.column(0), row);
        try {
            if (rank != null) {
                rank.compareWith(Objects.requireNonNull(Rank.at(firstTwo, firstTwo.isMissing(0) ? 1 : 0)));
            }
        } catch (UnusableValue e) {
            throw arguments.badValue(row, column, Objects.requireNonNull(rank).value(), e);
        }
    }

    @Override
    public Column finish(int[] groups) {
        if (ofDistinct != null && ofDistinct.get() instanceof Count) {
            return NumberColumn.of(
                    IntStream.of(groups).mapToLong(values::present).toArray());
        }
        return ObjectColumn.of(groups.length, place -> resultOf(groups[place]));
    }

    private @Nullable Object resultOf(int group) {
        Column all = values.of(group);
        if (ofDistinct != null) {
            return Aggregate.ofAll(ofDistinct, Batch.of(all.size(), conventions, all));
        }
        long[] counts = values.countsOf(group);
        int best = -1;
        for (int place = 0; place < counts.length; place++) {
            best = !all.isMissing(place) && (best < 0 || counts[place] > counts[best]) ? place : best;
        }
        return best < 0 ? null : all.get(best);
    }

    /** Equal values meet in one partition, so each of those is looked at by itself. */
    @Override
    public @Nullable Column finishLarge(int group, Iterable<Batch> later, long rows, Workspace space) {
        Supplier<Accumulator> inner = ofDistinct;
        if (inner == null || rankedColumn != null || followsOrder()) {
            return null;
        }
        int partitions = RowRoutes.partitionsFor(
                rows * 2 * ENTRY_BYTES, space.roomOfTask(space.workers().threads()), MOST_PARTITIONS);
        try (SpillFile file = space.newFile()) {
            List<BatchStore> stores = RowRoutes.stores(partitions, space, file);
            List<Column> some = new ArrayList<>();
            long held = 0;
            for (Iterator<Column> all =
                            Aggregate.valuesOf(values.of(group), later).iterator();
                    all.hasNext(); ) {
                some.add(all.next());
                held += some.get(some.size() - 1).size();
                if (held >= 16L * space.grain() || !all.hasNext()) {
                    Column joined = Column.join(some);
                    RowRoutes.distribute(
                            BatchStore.resultRows(joined),
                            RowRoutes.byHash(new Keys(joined.size(), conventions, joined), partitions, 0),
                            stores);
                    some.clear();
                    held = 0;
                }
            }
            List<Accumulator> parts = space.workers().map(stores, store -> ofDifferent(store, inner.get()));
            parts.stream().skip(1).forEach(part -> parts.get(0).combine(0, part, 0));
            return parts.get(0).finish(new int[1]);
        }
    }

    private Accumulator ofDifferent(BatchStore store, Accumulator total) {
        total.grow(1);
        KeyTable seen = new KeyTable(1, conventions).unlimited();
        for (Batch batch : store) {
            int known = seen.size();
            int[] numbers = seen.addAll(new Keys(batch.size(), conventions, batch.column(0)));
            IntArrayList fresh = new IntArrayList();
            for (int row = 0; row < numbers.length; row++) {
                if (numbers[row] == known + fresh.size()) {
                    fresh.add(row);
                }
            }
            total.add(
                    new int[fresh.size()],
                    Batch.of(fresh.size(), conventions, batch.column(0).pick(fresh.toIntArray())));
        }
        store.clear();
        return total;
    }

    @Override
    public Sliding sliding(Batch arguments) {
        return ofDistinct == null
                ? SlidingValues.mode(arguments)
                : SlidingValues.distinct(arguments, RowSubset.of(ofDistinct, arguments));
    }

    @Override
    public int[] decisiveRows(Batch arguments) {
        Keys keys = new Keys(arguments.size(), conventions, arguments.column(0));
        Set<Key> seen = new HashSet<>();
        return IntStream.range(0, arguments.size())
                .filter(row -> ofDistinct == null || seen.add(keys.get(row)))
                .toArray();
    }

    @Override
    public void combine(int group, Accumulator other, int otherGroup) {
        GroupValues later = ((ValueCounts) other).values;
        values.add(group, later.of(otherGroup), later.countsOf(otherGroup));
    }

    @Override
    public void write(int group, Encoder out) {
        Column all = values.of(group);
        long[] counts = values.countsOf(group);
        out.writeBoolean(counts.length > 0);
        if (counts.length > 0) {
            out.writeLong(counts.length);
        }
        for (int place = 0; place < counts.length; place++) {
            out.writeValue(all.get(place));
            out.writeLong(counts[place]);
        }
    }

    @Override
    public void merge(int group, Decoder in) {
        if (in.readBoolean()) {
            List<@Nullable Object> all = new ArrayList<>();
            LongArrayList counts = new LongArrayList();
            in.repeat(() -> {
                all.add(in.readValue());
                counts.add(in.readLong());
            });
            values.add(group, ObjectColumn.of(all.toArray()), counts.toLongArray());
        }
    }

    @Override
    public void clear(int group) {
        values.clear(group);
    }

    @Override
    public long bytesPerRow(long valueBytes) {
        return ENTRY_BYTES + valueBytes;
    }

    @Override
    public long bytes(int groups, long rows, long valueBytes) {
        return values.bytes();
    }

    @Override
    public boolean canRefuse() {
        return true;
    }

    @Override
    public boolean growsWithRows() {
        return true;
    }

    @Override
    public boolean followsOrder() {
        return ofDistinct == null || ofDistinct.get().followsOrder();
    }
}
