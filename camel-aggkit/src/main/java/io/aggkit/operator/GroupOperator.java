package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Conventions;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import java.util.function.Function;

/** One result row for each group: {@code group}, {@code runs}, {@code distinct}, and {@code list} with a size. */
final class GroupOperator implements Operator {
    private final Grouper grouper;
    private final Totals totals;
    private final Function<Batch, Column> rowsOfGroups;
    private final Conventions conventions;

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
    public Output takeClosed() {
        Grouper.Groups closed = grouper.takeClosed();
        Output output = finish(closed);
        for (int group : closed.numbers()) {
            totals.clear(group);
        }
        return output;
    }

    @Override
    public Output takeAll() {
        return finish(grouper.takeAll());
    }

    private Output finish(Grouper.Groups groups) {
        totals.reserve(grouper.capacity());
        Batch finished = totals.finish(groups.numbers(), groups.keys(), conventions);
        return new Output(rowsOfGroups.apply(finished), finished);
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
