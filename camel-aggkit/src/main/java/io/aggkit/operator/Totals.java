package io.aggkit.operator;

import io.aggkit.aggregate.Accumulator;
import io.aggkit.aggregate.Aggregate;
import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Conventions;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Evidence;
import io.aggkit.value.LazyColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The aggregates of one {@code select}, for many groups. */
final class Totals {
    private final List<Part> parts;
    private final Accumulator[] accumulators;
    private int capacity;

    /** An aggregate whose arguments are prepared from {@code firstSlot} on, followed by its filter if it has one. */
    record Part(Aggregate aggregate, int firstSlot, boolean filtered) {}

    /** Which aggregates are worked out. Looking at an open group must not cost as much as the group is large. */
    enum Effort {
        ALL,
        ON_DEMAND,
        /** On demand, and those that grow with their rows are left missing. */
        CHEAP_ONLY
    }

    Totals(List<Part> parts) {
        this.parts = parts;
        this.accumulators = new Accumulator[parts.size()];
        for (int place = 0; place < accumulators.length; place++) {
            accumulators[place] = parts.get(place).aggregate.accumulators().get();
        }
    }

    void reserve(int groups) {
        if (groups > capacity) {
            capacity = Math.max(groups, capacity + capacity / 2);
            for (Accumulator accumulator : accumulators) {
                accumulator.grow(capacity);
            }
        }
    }

    void add(int[] groups, Batch prepared) {
        for (int place = 0; place < accumulators.length; place++) {
            Part part = parts.get(place);
            Column[] columns = new Column[part.aggregate.arguments().size()];
            for (int argument = 0; argument < columns.length; argument++) {
                columns[argument] = prepared.column(part.firstSlot + argument);
            }
            Batch arguments = prepared.withColumns(columns);
            if (part.filtered) {
                int[] rows = prepared.column(part.firstSlot + columns.length).presentRows();
                int[] passing = new int[rows.length];
                Arrays.setAll(passing, i -> groups[rows[i]]);
                accumulators[place].add(passing, arguments.select(rows));
            } else {
                accumulators[place].add(groups, arguments);
            }
        }
    }

    /** The batch that a {@link GroupScope} describes: the keys, then the aggregates. */
    Batch finish(int[] groups, List<Column> keys, Conventions conventions, Effort effort) {
        Column[] columns = keys.toArray(new Column[keys.size() + accumulators.length]);
        for (int place = 0; place < accumulators.length; place++) {
            Accumulator accumulator = accumulators[place];
            if (effort == Effort.ALL) {
                columns[keys.size() + place] = accumulator.finish(groups);
            } else if (effort == Effort.ON_DEMAND || !accumulator.growsWithRows()) {
                columns[keys.size() + place] = new LazyColumn(groups.length, () -> accumulator.finish(groups));
            }
        }
        return new Batch(groups.length, columns, Output.ORIGIN, conventions, new Evidence(0));
    }

    /** The keys, then each aggregate's value. */
    List<@Nullable Object> contents(int group, Stream<@Nullable Object> keys) {
        List<@Nullable Object> contents = new ArrayList<>();
        keys.forEach(contents::add);
        for (Accumulator accumulator : accumulators) {
            contents.add(accumulator.finish(new int[] {group}).get(0));
        }
        return contents;
    }

    boolean canRefuse() {
        return Stream.of(accumulators).anyMatch(Accumulator::canRefuse);
    }

    void write(int group, Encoder out) {
        for (Accumulator accumulator : accumulators) {
            accumulator.write(group, out);
        }
    }

    void read(int group, Decoder in) {
        reserve(group + 1);
        for (Accumulator accumulator : accumulators) {
            accumulator.merge(group, in);
        }
    }

    void clear(int group) {
        for (Accumulator accumulator : accumulators) {
            accumulator.clear(group);
        }
    }
}
