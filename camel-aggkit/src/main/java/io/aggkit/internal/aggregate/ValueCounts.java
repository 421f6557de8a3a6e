package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.key.Key;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.UnusableValue;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts each different value of a group, in the order in which they first came. Equal keys are one value. */
final class ValueCounts extends PerGroup<Map<Key, ValueCounts.Seen>> {
    private final @Nullable String rankedColumn;
    /** Null for {@code mode}. */
    private final @Nullable Supplier<Accumulator> ofDistinct;

    private final Conventions conventions;

    static final class Seen {
        private final @Nullable Object value;
        private long count;

        Seen(@Nullable Object value) {
            this.value = value;
        }
    }

    private ValueCounts(
            @Nullable Supplier<Accumulator> ofDistinct, @Nullable String rankedColumn, Conventions conventions) {
        this.ofDistinct = ofDistinct;
        this.rankedColumn = rankedColumn;
        this.conventions = conventions;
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

    private @Nullable Object resultOf(Collection<Seen> all) {
        if (ofDistinct != null) {
            Column values = ObjectColumn.of(all.stream().map(seen -> seen.value).toArray());
            return Aggregate.ofAll(ofDistinct, Batch.of(all.size(), conventions, values));
        }
        Seen best = new Seen(null);
        for (Seen seen : all) {
            best = seen.value != null && seen.count > best.count ? seen : best;
        }
        return best.value;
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
    public void add(int[] groups, Batch arguments) {
        Column values = arguments.column(0);
        Keys keys = new Keys(groups.length, conventions, values);
        for (int row = 0; row < groups.length; row++) {
            int at = row;
            Map<Key, Seen> all = stateOrNew(groups[row], LinkedHashMap::new);
            if (rankedColumn != null) {
                requireOrder(all.values(), arguments, row, rankedColumn);
            }
            all.computeIfAbsent(keys.get(row), key -> new Seen(values.get(at))).count++;
        }
    }

    /** Refuses a value of another kind as it comes, since its row is not known at the end. */
    private static void requireOrder(Collection<Seen> earlier, Batch arguments, int row, String column) {
        Rank rank = Rank.at(arguments.column(0), row);
        if (rank == null) {
            return;
        }
        for (Seen seen : earlier) {
            Rank other = Rank.at(ObjectColumn.repeat(seen.value, 1), 0);
            if (other != null) {
                try {
                    rank.compareWith(other);
                    return;
                } catch (UnusableValue e) {
                    throw arguments.badValue(row, column, rank.value(), e);
                }
            }
        }
    }

    @Override
    @Nullable
    Object result(Map<Key, Seen> all) {
        return resultOf(all.values());
    }

    @Override
    @Nullable
    Object resultOfNothing() {
        return resultOf(List.of());
    }

    @Override
    void writeState(Map<Key, Seen> all, Encoder out) {
        out.writeAll(all.values(), seen -> {
            out.writeValue(seen.value);
            out.writeLong(seen.count);
        });
    }

    @Override
    Map<Key, Seen> readState(Decoder in) {
        Map<Key, Seen> all = new LinkedHashMap<>();
        in.repeat(() -> {
            Object value = in.readValue();
            all.computeIfAbsent(
                                    Keys.ofTuple(Collections.singletonList(value), conventions)
                                            .get(0),
                                    key -> new Seen(value))
                            .count +=
                    in.readLong();
        });
        return all;
    }

    @Override
    void combineState(int group, Map<Key, Seen> later) {
        Map<Key, Seen> all = stateOrNew(group, LinkedHashMap::new);
        later.forEach((key, seen) -> all.computeIfAbsent(key, same -> new Seen(seen.value)).count += seen.count);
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
