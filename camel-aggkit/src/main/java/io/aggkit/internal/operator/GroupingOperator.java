package io.aggkit.internal.operator;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import java.util.stream.Stream;

/** An operator with one result row for each group of a {@link Grouper}. */
public abstract class GroupingOperator implements Operator {
    private static final int FIRST_WEIGHING = 32;

    final Grouper rows;
    final GroupAggregates aggregates;
    Conventions conventions;
    private long rowsSeen;
    private long nextWeighing = FIRST_WEIGHING;

    GroupingOperator(Grouper rows, GroupAggregates aggregates, Conventions conventions) {
        this.rows = rows;
        this.aggregates = aggregates;
        this.conventions = conventions;
    }

    abstract Batch finish(Grouper.Groups groups, GroupAggregates.Effort effort);

    abstract void clear(int group);

    /** Adds each row to a group that it has. */
    abstract void add(int[] groups, Batch prepared);

    /** An empty one for other keys of the same input, whose result rows have the same columns. */
    abstract GroupingOperator sibling(Grouper keys);

    /** Takes in what the result's columns depend on, of rows that are added later or to a sibling. */
    void observe(Batch prepared) {}

    /** Adds the last rows of a group, which may be more than the heap holds. */
    abstract void addLarge(int group, Iterable<Batch> prepared, long count, Workspace space);

    /** About how much of the heap it takes. */
    public long bytes() {
        return rows.bytes() + aggregates.bytes();
    }

    /** About how much of the heap a result row takes beyond what its group does. */
    long bytesOfEmptyRow() {
        return 0;
    }

    /** Now and then takes in how large the values of the rows are. Call it with those that it has been given. */
    public final void weigh(Batch prepared) {
        rowsSeen += prepared.size();
        if (rowsSeen >= nextWeighing) {
            aggregates.weigh(prepared);
            nextWeighing = rowsSeen + rowsSeen / 4;
        }
    }

    /** How many groups it has room for. */
    public final int capacity() {
        return rows.capacity();
    }

    /** As {@link #takeClosed} or {@link #takeAll} for runs, with one more column: how many began before each. */
    public final Batch takeWithBeginnings(boolean all) {
        Grouper.Groups groups = all ? rows.takeAll() : rows.takeClosed();
        return take(groups).plus(((RunGrouper) rows).beginningsOf(groups.numbers()));
    }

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
        return take(rows.takeClosed());
    }

    private Batch take(Grouper.Groups closed) {
        if (closed.numbers().length > 0) {
            aggregates.forgetRows();
        }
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
