package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.JoinedColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;

/** The batches of a whole input, seen as one run of rows. */
final class HeldRows {
    private final List<Batch> batches;
    private final Conventions conventions;
    private final int[] starts;

    HeldRows(List<Batch> batches, Conventions conventions) {
        this.batches = batches;
        this.conventions = conventions;
        this.starts = new int[batches.size() + 1];
        for (int part = 0; part < batches.size(); part++) {
            starts[part + 1] = Math.addExact(starts[part], batches.get(part).size());
        }
    }

    int size() {
        return starts[batches.size()];
    }

    Conventions conventions() {
        return conventions;
    }

    /** Shows each batch, with the number of its first row. */
    void forEach(ObjIntConsumer<Batch> action) {
        for (int part = 0; part < batches.size(); part++) {
            action.accept(batches.get(part), starts[part]);
        }
    }

    /** The columns that are read of each batch, as one batch. */
    Batch read(UnaryOperator<Batch> reading) {
        List<Batch> parts = batches.stream().map(reading).toList();
        Column[] columns = new Column[parts.get(0).width()];
        Arrays.setAll(
                columns,
                slot -> JoinedColumn.packed(
                        parts.stream().map(part -> part.column(slot)).toList()));
        return new Batch(
                size(), columns, Origin.join(parts), conventions, parts.get(0).findings());
    }

    /** Numbers the rows' keys from 0, as they come. */
    int[] number(List<Item> keys, KeyTable table) {
        int[] numbers = new int[size()];
        forEach((batch, first) ->
                System.arraycopy(table.addAll(Item.keysOf(keys, batch, conventions)), 0, numbers, first, batch.size()));
        return numbers;
    }

    /** @param places for each row, where its value stands */
    void fill(int slot, Column values, int[] places) {
        for (int part = 0; part < batches.size(); part++) {
            Column own = values.select(Arrays.copyOfRange(places, starts[part], starts[part + 1]));
            batches.set(part, batches.get(part).withColumn(slot, own));
        }
    }

    void passOn(Consumer<Batch> next) {
        for (int part = 0; part < batches.size(); part++) {
            // What the next stages make of it is all that need stay.
            next.accept(batches.set(part, Batch.of(0, conventions)));
        }
    }
}
