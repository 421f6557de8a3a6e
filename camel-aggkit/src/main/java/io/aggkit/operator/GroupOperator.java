package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Conventions;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Opening;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One result row for each group: {@code group}, {@code runs}, {@code distinct}, and {@code list} with a size. */
final class GroupOperator implements Operator {
    private final Grouper grouper;
    private final Totals totals;
    private final Function<Batch, Column> rowsOfGroups;
    private Conventions conventions;

    GroupOperator(Grouper grouper, Totals totals, Function<Batch, Column> rowsOfGroups, Conventions conventions) {
        this.grouper = grouper;
        this.totals = totals;
        this.rowsOfGroups = rowsOfGroups;
        this.conventions = conventions;
    }

    @Override
    public void add(Batch prepared) {
        int[] groups = grouper.assign(prepared);
        totals.reserve(grouper.capacity());
        totals.add(groups, prepared);
    }

    @Override
    public void finishBy(Opening opening) {
        conventions = conventions.with(opening);
    }

    @Override
    public Output takeClosed() {
        Grouper.Groups closed = grouper.takeClosed();
        Output output = finish(closed, Totals.Effort.ALL);
        for (int group : closed.numbers()) {
            totals.clear(group);
        }
        return output;
    }

    @Override
    public Output takeAll() {
        return finish(grouper.takeAll(), Totals.Effort.ALL);
    }

    @Override
    public Output peek(Totals.Effort effort) {
        return finish(grouper.peek(), effort);
    }

    @Override
    public boolean hasOpen() {
        return grouper.hasOpen();
    }

    @Override
    public boolean hasClosed() {
        return grouper.hasClosed();
    }

    @Override
    public boolean canRefuse() {
        return totals.canRefuse();
    }

    @Override
    public List<Object> contents() {
        Grouper.Groups open = grouper.peek();
        return IntStream.range(0, open.numbers().length)
                .<Object>mapToObj(i ->
                        totals.contents(open.numbers()[i], open.keys().stream().map(part -> part.get(i))))
                .toList();
    }

    private Output finish(Grouper.Groups groups, Totals.Effort effort) {
        totals.reserve(grouper.capacity());
        Batch finished = totals.finish(groups.numbers(), groups.keys(), conventions, effort);
        return new Output(rowsOfGroups.apply(finished), groups.keys(), finished);
    }

    @Override
    public void write(Encoder out) {
        totals.reserve(grouper.capacity());
        grouper.write(out, group -> totals.write(group, out));
    }

    @Override
    public void read(Decoder in) {
        grouper.read(in, group -> totals.read(group, in));
    }
}
