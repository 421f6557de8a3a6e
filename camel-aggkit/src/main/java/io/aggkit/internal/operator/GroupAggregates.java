package io.aggkit.internal.operator;

import io.aggkit.internal.aggregate.Accumulator;
import io.aggkit.internal.aggregate.Aggregate;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The aggregates of one {@code select}, for many groups. */
public final class GroupAggregates {
    private final List<Part> parts;
    private final Accumulator[] accumulators;
    private int capacity;

    /** An aggregate whose arguments are prepared from {@code firstSlot} on, followed by its filter if it has one. */
    public record Part(Aggregate aggregate, int firstSlot, boolean filtered) {}

    /** Which aggregates are worked out. Looking at an open group must not cost as much as the group is large. */
    public enum Effort {
        ALL,
        ON_DEMAND,
        /** On demand, and those that grow with their rows are left missing. */
        CHEAP_ONLY
    }

    public GroupAggregates(List<Part> parts) {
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

    /** The keys, then the aggregates, then a free slot for the rows: see {@link Finished}. */
    Batch finish(int[] groups, List<Column> keys, Conventions conventions, Effort effort) {
        Column[] columns = keys.toArray(new Column[keys.size() + accumulators.length + 1]);
        for (int place = 0; place < accumulators.length; place++) {
            Accumulator accumulator = accumulators[place];
            if (effort == Effort.ALL) {
                columns[keys.size() + place] = accumulator.finish(groups);
            } else if (effort == Effort.ON_DEMAND || !accumulator.growsWithRows()) {
                columns[keys.size() + place] = Column.view(
                        groups.length,
                        row -> accumulator.finish(new int[] {groups[row]}).get(0));
            }
        }
        return new Batch(groups.length, columns, Finished.ORIGIN, conventions, new BatchFindings(0));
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
