package io.aggkit.internal.operator;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import java.util.stream.Stream;

/** An operator with one result row for each group of a {@link Grouper}. */
public abstract class GroupingOperator implements Operator {
    final Grouper rows;
    final GroupAggregates aggregates;
    Conventions conventions;

    GroupingOperator(Grouper rows, GroupAggregates aggregates, Conventions conventions) {
        this.rows = rows;
        this.aggregates = aggregates;
        this.conventions = conventions;
    }

    abstract Batch finish(Grouper.Groups groups, GroupAggregates.Effort effort);

    abstract void clear(int group);

    /** Adds a group whose rows came later, of this operator or of another that has the same plan. */
    abstract void combine(int group, GroupingOperator other, int otherGroup);

    /** Says that a group gets no further row, and is not combined. */
    abstract void settle(int group);

    /** For live operators of one key: adds the rows of a later one, which stays as it is. */
    public final void absorb(GroupingOperator later) {
        combine(rows.adopt(later.rows, 0), later, 0);
    }

    /** The open group as it would finish, with these columns after its keys. */
    public final Batch peek(List<Column> moreKeys) {
        Grouper.Groups open = rows.peek();
        return finish(
                new Grouper.Groups(
                        open.numbers(),
                        Stream.concat(open.keys().stream(), moreKeys.stream()).toList()),
                GroupAggregates.Effort.ALL);
    }

    @Override
    public GroupAggregates aggregates() {
        return aggregates;
    }

    @Override
    public void reorderKeys(int[] places) {
        if (rows instanceof SingleGrouper single) {
            single.reorder(places);
        }
    }

    @Override
    public void finishBy(Conventions run) {
        conventions = run;
    }

    @Override
    public Batch takeClosed() {
        Grouper.Groups closed = rows.takeClosed();
        Batch finished = finish(closed, GroupAggregates.Effort.ALL);
        for (int group : closed.numbers()) {
            clear(group);
        }
        return finished;
    }

    @Override
    public Batch takeAll() {
        return finish(rows.takeAll(this), GroupAggregates.Effort.ALL);
    }

    @Override
    public Batch peek(GroupAggregates.Effort effort) {
        return finish(rows.peek(), effort);
    }

    @Override
    public boolean hasOpen() {
        return rows.hasOpen();
    }

    @Override
    public boolean hasClosed() {
        return rows.hasClosed();
    }

    @Override
    public boolean canRefuse() {
        return aggregates.canRefuse();
    }
}
