package io.aggkit.internal.operator;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A group for each key, and totals for its first parts. A total follows the groups in it. After the keys it gives one
 * more column: how many of them a group has.
 */
public final class RollupGrouper implements Grouper {
    private static final int NO_GROUP = -1;

    private final int slot;
    private final int width;
    private final @Nullable String label;
    private final Conventions conventions;
    /** From all keys to the fewest. */
    private final List<Level> levels = new ArrayList<>();

    // By group
    private final IntArrayList levelOfGroup = new IntArrayList();
    private final IntArrayList numberInLevel = new IntArrayList();
    private final IntArrayList totalOfGroup = new IntArrayList();

    private record Level(int width, KeyTable keys, IntArrayList groups) {}

    /**
     * @param widths how many keys the groups have, and then each kind of total
     * @param label stands for the first key of the grand total
     */
    public RollupGrouper(int slot, List<Integer> widths, @Nullable String label, Conventions conventions) {
        this.slot = slot;
        this.width = widths.get(0);
        this.label = label;
        this.conventions = conventions;
        widths.forEach(own -> levels.add(new Level(own, new KeyTable(own, conventions), new IntArrayList())));
        if (widths.contains(0)) {
            // A grand total exists even if there are no rows.
            assign(levels.size() - 1, Keys.ofTuple(List.of(), conventions));
        }
    }

    @Override
    public int[] assign(Batch prepared) {
        return assign(0, (Keys) prepared.column(slot));
    }

    private int[] assign(int depth, Keys keys) {
        Level level = levels.get(depth);
        int[] groups = level.keys.addAll(keys);
        IntArrayList firstRows = new IntArrayList();
        int firstNew = capacity();
        for (int row = 0; row < groups.length; row++) {
            if (groups[row] == level.groups.size()) {
                firstRows.add(row);
                level.groups.add(capacity());
                levelOfGroup.add(depth);
                numberInLevel.add(groups[row]);
                totalOfGroup.add(NO_GROUP);
            }
            groups[row] = level.groups.getInt(groups[row]);
        }
        if (depth + 1 < levels.size() && !firstRows.isEmpty()) {
            int[] rows = firstRows.toIntArray();
            Column[] parts = new Column[levels.get(depth + 1).width];
            Arrays.setAll(parts, part -> keys.part(part).select(rows));
            totalOfGroup.setElements(firstNew, assign(depth + 1, new Keys(rows.length, conventions, parts)));
        }
        return groups;
    }

    @Override
    public int @Nullable [] totalsOf(int[] groups) {
        if (groups.length == 0 || totalOfGroup.getInt(groups[0]) == NO_GROUP) {
            return null;
        }
        int[] totals = new int[groups.length];
        int[] known = totalOfGroup.elements();
        for (int row = 0; row < totals.length; row++) {
            totals[row] = known[groups[row]];
        }
        return totals;
    }

    @Override
    public int capacity() {
        return levelOfGroup.size();
    }

    @Override
    public Groups takeAll() {
        requireFreeLabel();
        int[] order = inOrder();
        List<Column> keys = new ArrayList<>();
        for (int part = 0; part < width; part++) {
            keys.add(column(part, order));
        }
        NumberColumn widths = new NumberColumn(order.length);
        for (int row = 0; row < order.length; row++) {
            widths.set(row, levels.get(levelOfGroup.getInt(order[row])).width, 0);
        }
        keys.add(widths);
        return new Groups(order, keys);
    }

    private void requireFreeLabel() {
        KeyTable table = levels.get(0).keys;
        Column firstKeys = table.column(0);
        for (int key = 0; label != null && key < table.size(); key++) {
            if (firstKeys.get(key) instanceof String text && text.equals(label)) {
                throw new AggkitException(
                        "Option totals is " + Values.quote(label) + ", which is a key too. If the input has"
                                + " totals of its own, leave them out with where; else choose another label");
            }
        }
    }

    /** Each total takes as many places as it has groups in it, and the last of them itself. */
    private int[] inOrder() {
        int[] room = new int[capacity()];
        for (Level level : levels) {
            level.groups.forEach((int group) -> {
                room[group]++;
                if (totalOfGroup.getInt(group) != NO_GROUP) {
                    room[totalOfGroup.getInt(group)] += room[group];
                }
            });
        }
        // Moved by one, so that the groups without a total have the first.
        int[] nextPlace = new int[capacity() + 1];
        int[] order = new int[capacity()];
        for (int depth = levels.size() - 1; depth >= 0; depth--) {
            levels.get(depth).groups.forEach((int group) -> {
                int total = totalOfGroup.getInt(group) + 1;
                nextPlace[group + 1] = nextPlace[total];
                nextPlace[total] += room[group];
                order[nextPlace[total] - 1] = group;
            });
        }
        return order;
    }

    private Column column(int part, int[] order) {
        List<Column> ofLevels = levels.stream()
                .map(level -> part < level.width
                        ? level.keys.column(part)
                        : ObjectColumn.repeat(part == 0 ? label : null, level.keys.size()))
                .toList();
        return Column.view(
                order.length,
                row -> ofLevels.get(levelOfGroup.getInt(order[row])).get(numberInLevel.getInt(order[row])));
    }

    @Override
    public void write(Encoder out, IntConsumer writeGroup) {
        KeyTable table = levels.get(0).keys;
        out.writeLong(table.size());
        IntStream.range(0, table.size()).forEach(key -> out.writeValues(table.tuple(key)));
        levels.forEach(level -> level.groups.forEach(writeGroup));
    }

    @Override
    public void read(Decoder in, IntConsumer readGroup) {
        in.repeat(() -> assign(0, Keys.ofTuple(in.readValues(width), conventions)));
        levels.forEach(level -> level.groups.forEach(readGroup));
    }
}
