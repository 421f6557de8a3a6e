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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts each different value of a group, in the order in which they first came. Equal keys are one value. */
final class ValueCounts extends PerGroup<Map<Key, ValueCounts.Seen>> {
    private final @Nullable String rankedColumn;
    private final boolean followsOrder;
    private final Conventions conventions;
    private final Function<Collection<Seen>, @Nullable Object> result;

    static final class Seen {
        private final @Nullable Object value;
        private long count;

        Seen(@Nullable Object value) {
            this.value = value;
        }
    }

    private ValueCounts(
            @Nullable String rankedColumn,
            boolean followsOrder,
            Conventions conventions,
            Function<Collection<Seen>, @Nullable Object> result) {
        this.followsOrder = followsOrder;
        this.rankedColumn = rankedColumn;
        this.conventions = conventions;
        this.result = result;
    }

    /** The most frequent value; of several, the one that came first. */
    static ValueCounts mode(Conventions conventions) {
        return new ValueCounts(null, true, conventions, all -> {
            Seen best = new Seen(null);
            for (Seen seen : all) {
                best = seen.value != null && seen.count > best.count ? seen : best;
            }
            return best.value;
        });
    }

    /**
     * Another aggregate, of each value once.
     *
     * @param rankedColumn the argument's name, if its values are ranks that the aggregate will compare
     */
    static ValueCounts distinct(
            Supplier<Accumulator> accumulators, @Nullable String rankedColumn, Conventions conventions) {
        return new ValueCounts(rankedColumn, accumulators.get().followsOrder(), conventions, all -> {
            Accumulator inner = accumulators.get();
            inner.grow(1);
            Column values = ObjectColumn.of(all.stream().map(seen -> seen.value).toArray());
            inner.add(new int[all.size()], Batch.of(all.size(), conventions, values));
            return inner.finish(new int[1]).get(0);
        });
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
        return result.apply(all.values());
    }

    @Override
    @Nullable
    Object resultOfNothing() {
        return result.apply(List.of());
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
        return followsOrder;
    }
}
