package io.aggkit.internal.stage;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowSets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Holds the whole input, and passes it on in this order at the end. Without an order, it stays as it came. */
public record SortStage(List<Item> order) implements Stage {
    private static final int SLICE_ROWS = 4096;

    @Override
    public State start(RunContext run, Consumer<Batch> next) {
        List<Batch> held = new ArrayList<>();
        return new State() {
            @Override
            public void accept(Batch batch) {
                held.add(batch.detached());
                run.check().addMarks(batch);
            }

            @Override
            public void end() {
                if (held.isEmpty()) {
                    return;
                }
                Batch all = Batch.join(held, run.projection().conventions());
                held.clear();
                int[] rows = order.isEmpty() ? RowSets.all(all.size()) : Sorter.sort(all, order, all.size());
                for (int from = 0; from < rows.length; from += SLICE_ROWS) {
                    next.accept(all.select(Arrays.copyOfRange(rows, from, Math.min(rows.length, from + SLICE_ROWS))));
                }
            }

            @Override
            public boolean holdsRows() {
                return true;
            }

            @Override
            public void write(Encoder out) {
                out.writeAll(held, batch -> StoredBatches.write(batch, out));
            }

            @Override
            public void read(Decoder in) {
                in.repeat(() -> held.add(StoredBatches.read(in, run.projection().conventions())));
                in.require(held.stream()
                        .allMatch(batch ->
                                batch.width() == run.projection().inputs().size()));
            }
        };
    }
}
