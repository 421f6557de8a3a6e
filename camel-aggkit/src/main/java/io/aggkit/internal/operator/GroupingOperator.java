package io.aggkit.internal.operator;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.OpeningRows;

/** An operator with one result row for each group of a {@link Grouper}. */
abstract class GroupingOperator implements Operator {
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
    public void finishBy(OpeningRows opening) {
        conventions = conventions.with(opening);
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
        return finish(rows.takeAll(), GroupAggregates.Effort.ALL);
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
