package io.aggkit.internal.operator;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Repeated;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.spill.RowRoutes;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An operator whose groups are numbered as they come and stay open to the end, so that they can be divided, combined and finished apart. */
public final class KeyedGroups {
    private final GroupingOperator operator;

    /** Null if the groups are listed. */
    private final @Nullable HashGrouper table;

    private final int keySlot;
    private Grouper.@Nullable Groups all;

    private KeyedGroups(GroupingOperator operator) {
        this.operator = operator;
        this.table = operator.rows instanceof HashGrouper hashed ? hashed : null;
        this.keySlot = table != null ? table.slot : ((ListedGrouper) operator.rows).slot;
    }

    /** Null for another kind of operator. */
    public static @Nullable KeyedGroups of(Operator operator) {
        return operator instanceof GroupingOperator grouping
                        && (grouping.rows instanceof HashGrouper || grouping.rows instanceof ListedGrouper)
                ? new KeyedGroups(grouping)
                : null;
    }

    private HashGrouper table() {
        return Objects.requireNonNull(table);
    }

    /** Whether any row may begin a new group. */
    public boolean hasKeys() {
        return table != null && table.hasKeys();
    }

    /** Whether siblings can work at the same time. */
    public boolean isIndependent() {
        return table != null && operator instanceof GroupOperator;
    }

    /** An empty one for other keys, or other rows, of the same input. Any thread may ask. */
    public KeyedGroups sibling() {
        return new KeyedGroups(operator.sibling(table().fresh()));
    }

    /** See {@link GroupAggregates#combineSafely}. Any thread may ask. */
    public boolean combineSafely(Batch prepared) {
        return isIndependent() && operator.aggregates.combineSafely(prepared);
    }

    /** The partition of each row. Any thread may ask. */
    public int[] routes(Batch prepared, int partitions, int depth) {
        return table().routes((Keys) prepared.column(keySlot), partitions, depth);
    }

    /** The group of each row, new ones being opened. */
    public int[] assign(Batch prepared) {
        return operator.rows.assign(prepared);
    }

    /** The group of each row, or -1. */
    public int[] find(Batch prepared) {
        operator.observe(prepared);
        return table().find((Keys) prepared.column(keySlot));
    }

    public void add(int[] groups, Batch prepared) {
        operator.add(groups, prepared);
        operator.weigh(prepared);
    }

    /** What {@link #add} needs of rows that have their groups, and are added later. */
    public Batch deferred(Batch prepared) {
        operator.observe(prepared);
        operator.weigh(prepared);
        Batch rest = keySlot == Grouper.UNUSED
                ? prepared
                : prepared.withColumn(keySlot, new Repeated(null, prepared.size()));
        return rest.reshaped(rest.size(), rest.origin(), Column::compact);
    }

    /** See {@link GroupAggregates#addLarge}. */
    public void addLarge(int group, Iterable<Batch> prepared, long rows, Workspace space) {
        operator.addLarge(group, prepared, rows, space);
    }

    /** Adds all groups of a sibling whose rows came later. */
    public void absorb(KeyedGroups later) {
        absorb(later, hasKeys() ? table().assign(later.table().keys()) : new int[1], RowSets.all(later.size()));
    }

    private void absorb(KeyedGroups later, int[] groups, int[] laterGroups) {
        for (int place = 0; place < groups.length; place++) {
            operator.combine(groups[place], later.operator, laterGroups[place]);
        }
        GroupAggregates others = later.operator.aggregates;
        operator.aggregates.weighAs(others, others.rows() * groups.length / Math.max(1, later.size()));
    }

    /** Deals its groups out to empty siblings, and gives for each of those which it has got. */
    public int[][] divide(List<KeyedGroups> partitions) {
        Keys keys = table().keys();
        int[][] groups = RowRoutes.rowsOf(table().routes(keys, partitions.size(), 0), partitions.size());
        for (int place = 0; place < groups.length; place++) {
            KeyedGroups partition = partitions.get(place);
            partition.absorb(this, partition.table().assign(keys.select(groups[place])), groups[place]);
        }
        return groups;
    }

    public int size() {
        return operator.capacity();
    }

    /** About how much of the heap it takes. */
    public long bytes() {
        return operator.bytes();
    }

    /** About how much of the heap one result row takes. */
    public long bytesPerGroup() {
        return bytes() / Math.max(1, size()) + operator.bytesOfEmptyRow();
    }

    public boolean growsWithRows() {
        return operator.aggregates.growsWithRows();
    }

    public long bytesPerRow() {
        return operator.aggregates.bytesPerRow();
    }

    /** All groups at once. */
    public Batch finishAll(Conventions run) {
        operator.finishBy(run);
        return operator.takeAll();
    }

    /** The groups from one up to, but without, another. None is opened afterwards. */
    public Batch finish(int from, int to, Conventions run) {
        all = all != null ? all : operator.rows.takeAll();
        operator.finishBy(run);
        int[] numbers = Arrays.copyOfRange(all.numbers(), from, to);
        return operator.finish(
                new Grouper.Groups(
                        numbers,
                        all.keys().stream().map(part -> part.slice(from, to)).toList()),
                GroupAggregates.Effort.ALL);
    }

    /** Gives back the room of groups that are finished. */
    public void clear(int from, int to) {
        IntStream.range(from, to).forEach(operator::clear);
    }
}
