package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.Item;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes the whole input on in this order, up to a limit. Without an order, it stays as it came.
 *
 * @param best set if only the ends of each key's rows count
 */
public record SortStage(List<Item> order, long limit, BestRows.@Nullable Rule best) implements HoldingStage {
    @Override
    public State hold(RunContext run, Sink next) {
        SortOrder keys = new SortOrder(order);
        SpillingSort sort = new SpillingSort(keys, limit, run.projection().conventions(), run.space());
        BestRows filter = best == null ? null : new BestRows(best, order.get(0).descending(), run.space(), sort::add);
        return new Eager() {
            private BooleanSupplier rest = () -> false;

            @Override
            public Runnable ahead(Batch batch) {
                Batch keyed = sort.contenders(batch.detached().plus(keys.keysOf(batch)));
                Runnable adding =
                        filter == null ? () -> sort.add(keyed) : filter.ahead(keyed, keyed.column(batch.width()));
                return () -> {
                    run.check().addLateFindings(batch);
                    adding.run();
                };
            }

            @Override
            public void end() {
                if (filter != null) {
                    filter.flush();
                }
                rest = sort.finish(next.after(keys::withoutKeys));
            }

            @Override
            public boolean passMore() {
                return rest.getAsBoolean();
            }
        };
    }

    @Override
    public void rehearse(Batch rows, BiConsumer<Column, String> ordered) {
        order.forEach(
                key -> ordered.accept(SortKeys.ranksOf(rows, key), key.expr().text()));
    }
}
