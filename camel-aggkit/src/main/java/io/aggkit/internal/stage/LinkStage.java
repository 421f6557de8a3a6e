package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Gives the rows that share the value of any key, also through a chain of other rows, the same number in a slot. */
public record LinkStage(List<Item> keys, int slot) implements HoldingStage {
    @Override
    public State hold(RunContext run, Sink next) {
        Conventions conventions = run.projection().conventions();
        HeldRows rows = new HeldRows(run.space());
        Workspace.Account account = run.space().account();
        // Each row points to an earlier one that it is linked with, or to itself.
        IntArrayList earlier = new IntArrayList();
        List<Links> links = new ArrayList<>();
        keys.forEach(key -> links.add(new Links(new KeyTable(1, conventions), new IntArrayList())));
        return new Eager() {
            @Override
            public Runnable ahead(Batch batch) {
                List<Keys> values = keys.stream()
                        .map(key -> Item.keysOf(List.of(key), batch, conventions))
                        .toList();
                Batch own = batch.detached();
                return () -> {
                    run.check().addLateFindings(batch);
                    int first = earlier.size();
                    IntStream.range(first, Math.addExact(first, batch.size())).forEach(earlier::add);
                    IntStream.range(0, links.size())
                            .forEach(key -> links.get(key).add(values.get(key), first, earlier.elements()));
                    long bytes = earlier.size() * (links.size() + 1L) * Integer.BYTES
                            + links.stream()
                                    .mapToLong(some -> some.table.bytes())
                                    .sum();
                    Workspace.requireHeap(bytes, "The keys of byAny");
                    account.set(bytes);
                    rows.add(own);
                };
            }

            @Override
            public void end() {
                links.clear();
                account.set((long) earlier.size() * Integer.BYTES);
                int[] groups = earlier.elements();
                for (int row = 0, count = 0; row < earlier.size(); row++) {
                    groups[row] = groups[row] == row ? count++ : groups[groups[row]];
                }
            }

            @Override
            public boolean passMore() {
                return rows.passMore(
                        (batch, first) -> batch.withColumn(
                                slot,
                                NumberColumn.of(IntStream.range(0, batch.size())
                                        .mapToLong(row -> earlier.getInt((int) (first + row)))
                                        .toArray())),
                        next);
            }
        };
    }

    /** The values of one key, and the first row of each. */
    private record Links(KeyTable table, IntArrayList firstRows) {
        void add(Keys values, int first, int[] earlier) {
            int[] numbers = table.addAll(values);
            for (int row = 0; row < numbers.length; row++) {
                if (numbers[row] == firstRows.size()) {
                    firstRows.add(first + row);
                } else if (!isNothing(values, row, values.conventions())) {
                    link(earlier, firstRows.getInt(numbers[row]), first + row);
                }
            }
        }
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
