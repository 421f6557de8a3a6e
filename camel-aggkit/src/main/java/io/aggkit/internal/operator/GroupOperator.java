package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One result row for each group: {@code group}, {@code runs}, {@code distinct}, and {@code list} with a size. */
public final class GroupOperator extends GroupingOperator {

    private final Function<Batch, Column> rowsOfGroups;

    public GroupOperator(
            Grouper rows, GroupAggregates aggregates, Function<Batch, Column> rowsOfGroups, Conventions conventions) {
        super(rows, aggregates, conventions);

        this.rowsOfGroups = rowsOfGroups;
    }

    @Override
    public void add(Batch prepared) {
        Batch placed = rows.withPlaces(prepared);
        add(rows.assign(placed), placed);
    }

    @Override
    public void extend(Batch prepared) {
        add(rows instanceof RunGrouper runs ? runs.extend(prepared.size()) : rows.assign(prepared), prepared);
    }

    @Override
    GroupingOperator sibling(Grouper keys) {
        return new GroupOperator(keys, aggregates.fresh(), rowsOfGroups, conventions);
    }

    @Override
    void addLarge(int group, Iterable<Batch> prepared, long count, Workspace space) {
        aggregates.reserve(rows.capacity());
        aggregates.addLarge(group, prepared, count, space);
    }

    @Override
    void add(int[] groups, Batch prepared) {
        aggregates.reserve(rows.capacity());
        for (int[] level = groups; level != null; level = rows.totalsOf(level)) {
            aggregates.add(level, prepared);
        }
    }

    @Override
    void clear(int group) {
        aggregates.clear(group);
    }

    @Override
    void combine(int group, GroupingOperator other, int otherGroup) {
        aggregates.reserve(rows.capacity());
        aggregates.combine(group, other.aggregates, otherGroup);
    }

    @Override
    void settle(int group) {
        aggregates.settle(group);
    }

    @Override
    public List<Object> contents() {
        Grouper.Groups open = rows.peek();
        return IntStream.range(0, open.numbers().length)
                .<Object>mapToObj(i -> aggregates.contents(
                        open.numbers()[i], open.keys().stream().map(part -> part.get(i))))
                .toList();
    }

    @Override
    Batch finish(Grouper.Groups groups, GroupAggregates.Effort effort) {
        aggregates.reserve(rows.capacity());
        Batch finished = aggregates.finish(groups.numbers(), groups.keys(), conventions, effort);
        return finished.withColumn(finished.width() - 1, rowsOfGroups.apply(finished));
    }

    @Override
    public void write(Encoder out) {
        aggregates.reserve(rows.capacity());
        rows.write(out, group -> aggregates.write(group, out));
    }

    @Override
    public void read(Decoder in) {
        rows.read(in, group -> aggregates.read(group, in));
    }
}
