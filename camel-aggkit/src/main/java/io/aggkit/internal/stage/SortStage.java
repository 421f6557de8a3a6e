package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Passes the whole input on in this order, up to a limit. Without an order, it stays as it came. */
public record SortStage(List<Item> order, int limit) implements HoldingStage {
    private static final int SLICE_ROWS = 4096;

    @Override
    public void release(List<Batch> batches, Conventions conventions, Consumer<Batch> next) {
        Batch all = Batch.join(batches, conventions);
        batches.clear();
        int[] rows = order.isEmpty() ? RowSets.all(all.size()) : Sorter.sort(all, order, limit);
        for (int from = 0; from < rows.length; from += SLICE_ROWS) {
            next.accept(all.select(Arrays.copyOfRange(rows, from, Math.min(rows.length, from + SLICE_ROWS))));
        }
    }

    @Override
    public void rehearse(Batch rows, BiConsumer<Column, String> ordered) {
        order.forEach(key -> ordered.accept(SortKeys.ranksOf(rows, key), key.expr().text()));
    }
}
