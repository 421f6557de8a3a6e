package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.input.InputCheck;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.operator.Finished;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@code having}, {@code orderBy} and {@code limit} to {@link Finished} rows.
 *
 * @param projection what those options read of a result row
 * @param ofGroups by slot, what they read of the group behind it
 * @param endsEarly whether the rest of the input can be left unread once the limit is reached
 * @param endsWithTotals whether the last row stays the last, whatever those options say
 */
public record FinishStage(
        Projection projection,
        Map<Integer, Expr> ofGroups,
        @Nullable Expr having,
        List<Item> orderBy,
        long limit,
        boolean endsEarly,
        boolean endsWithTotals)
        implements Stage {
    /** The batch that {@code having} and {@code orderBy} are evaluated on. */
    public Batch view(Batch finished, Conventions run) {
        Batch batch = projection.with(run).project(Finished.rowsOf(finished), Envelope.NONE, Origin.RESULT);
        for (Map.Entry<Integer, Expr> slot : ofGroups.entrySet()) {
            batch = batch.withColumn(slot.getKey(), slot.getValue().eval(finished));
        }
        return batch;
    }

    @Override
    public State start(RunContext run, Sink next) {
        return new Finishing(this, run, next);
    }

    private static final class Finishing implements Eager {
        private final FinishStage options;
        private final RunContext run;
        private final Sink next;
        private final SortOrder order;
        private final @Nullable SpillingSort sort;
        private @Nullable InputCheck check;
        private @Nullable BooleanSupplier sorted;
        private @Nullable Batch totals;
        private long left;

        Finishing(FinishStage options, RunContext run, Sink next) {
            this.options = options;
            this.run = run;
            this.next = next;
            this.order = new SortOrder(options.orderBy);
            this.sort = options.orderBy.isEmpty()
                    ? null
                    : new SpillingSort(order, options.limit, run.projection().conventions(), run.space());
            this.left = options.limit;
        }

        @Override
        public Runnable ahead(Batch all) {
            if (!options.endsWithTotals) {
                return choose(all);
            }
            Runnable others = choose(all.select(RowSets.all(all.size() - 1)));
            return () -> {
                others.run();
                totals = all.row(all.size() - 1);
            };
        }

        private Runnable choose(Batch finished) {
            if (options.having == null && sort == null) {
                return passing(finished);
            }
            Batch view = options.view(finished, run.conventions());
            int[] passing = options.having == null ? null : options.having.rowsWhere(view);
            boolean isAll = passing == null || passing.length == view.size();
            Column all = Finished.rowsOf(finished);
            Batch rows = BatchStore.resultRows(passing == null || isAll ? all : all.select(passing));
            Batch chosen = sort == null
                    ? rows
                    : sort.contenders(rows.withColumns(view.conventions(), rows.column(0))
                            .plus(order.keysOf(passing == null || isAll ? view : view.select(passing))));
            Runnable rest = sort == null ? passing(chosen) : () -> sort.add(chosen);
            return () -> {
                check = check != null ? check : new InputCheck(options.projection.inputs());
                check.addColumns(view);
                check.addMarks(view);
                rest.run();
            };
        }

        private Runnable passing(Batch rows) {
            return options.limit == Long.MAX_VALUE ? next.tryAhead(rows) : () -> pass(rows);
        }

        private void pass(Batch rows) {
            int count = (int) Math.min(left, rows.size());
            left -= count;
            next.accept(count == rows.size() ? rows : rows.select(RowSets.all(count)));
        }

        @Override
        public void end() {
            if (check != null) {
                check.requireColumns();
            }
            sorted = sort == null ? null : sort.finish(next.after(order::withoutKeys));
        }

        @Override
        public boolean passMore() {
            boolean hasMore = sorted != null && sorted.getAsBoolean();
            if (!hasMore && totals != null) {
                next.accept(totals);
            }
            return hasMore;
        }

        @Override
        public boolean isSatisfied() {
            return left == 0 && options.endsEarly;
        }
    }
}
