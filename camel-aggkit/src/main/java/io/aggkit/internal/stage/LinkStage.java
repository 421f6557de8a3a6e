package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Gives the rows that share the value of any key, also through a chain of other rows, the same number in a slot. */
public record LinkStage(List<Item> keys, int slot) implements HoldingStage {
    @Override
    public void release(List<Batch> batches, Conventions conventions, Consumer<Batch> next) {
        HeldRows rows = new HeldRows(batches, conventions);
        // Each row points to an earlier one that it is linked with, or to itself.
        int[] earlier = RowSets.all(rows.size());
        for (Item key : keys) {
            KeyTable table = new KeyTable(1, conventions);
            IntArrayList firstRows = new IntArrayList();
            rows.forEach((batch, first) -> {
                Keys values = Item.keysOf(List.of(key), batch, conventions);
                int[] numbers = table.addAll(values);
                for (int row = 0; row < numbers.length; row++) {
                    if (numbers[row] == firstRows.size()) {
                        firstRows.add(first + row);
                    } else if (!isNothing(values, row, conventions)) {
                        link(earlier, firstRows.getInt(numbers[row]), first + row);
                    }
                }
            });
        }
        int groups = 0;
        for (int row = 0; row < earlier.length; row++) {
            earlier[row] = earlier[row] == row ? groups++ : earlier[earlier[row]];
        }
        NumberColumn numbers = new NumberColumn(groups);
        for (int group = 0; group < groups; group++) {
            numbers.set(group, group, 0);
        }
        rows.fill(slot, numbers, earlier);
        rows.passOn(next);
    }

    /** Cleaning a value, as of all but its digits, may leave nothing of it. That must not make strangers one. */
    private static boolean isNothing(Keys values, int row, Conventions conventions) {
        Column column = values.part(0);
        return column instanceof TextColumn ? column.isMissing(row) : conventions.clean(column.get(row)) == null;
    }

    private static void link(int[] earlier, int one, int other) {
        int first = firstOf(earlier, one);
        int second = firstOf(earlier, other);
        earlier[Math.max(first, second)] = Math.min(first, second);
    }

    private static int firstOf(int[] earlier, int start) {
        int row = start;
        while (earlier[row] != row) {
            earlier[row] = earlier[earlier[row]];
            row = earlier[row];
        }
        return row;
    }

    @Override
    public void rehearse(Batch rows, BiConsumer<Column, String> ordered) {
        Item.keysOf(keys, rows, rows.conventions());
    }
}
