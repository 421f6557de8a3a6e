package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.input.InputCheck;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.operator.Finished;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@code having}, {@code orderBy} and {@code limit} to {@link Finished} rows. With {@code orderBy}, it is given
 * all at once.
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
        Batch batch = projection.with(run).project(Finished.rowsOf(finished), Envelope.NONE, Finished.ORIGIN);
        for (Map.Entry<Integer, Expr> slot : ofGroups.entrySet()) {
            batch = batch.withColumn(slot.getKey(), slot.getValue().eval(finished));
        }
        return batch;
    }

    private int[] choose(Batch view, int most) {
        int[] passing = having == null ? RowSets.all(view.size()) : having.rowsWhere(view);
        if (orderBy.isEmpty()) {
            return Arrays.copyOf(passing, Math.min(most, passing.length));
        }
        int[] chosen = Sorter.sort(passing.length == view.size() ? view : view.select(passing), orderBy, most);
        Arrays.setAll(chosen, place -> passing[chosen[place]]);
        return chosen;
    }

    @Override
    public State start(RunContext run, Consumer<Batch> next) {
        InputCheck check = new InputCheck(projection.inputs());
        return new State() {
            private long left = limit;

            @Override
            public void accept(Batch all) {
                Batch finished = endsWithTotals ? all.select(RowSets.all(all.size() - 1)) : all;
                int most = (int) Math.min(left, finished.size());
                int[] chosen = most < finished.size() ? RowSets.all(most) : null;
                if (having != null || !orderBy.isEmpty()) {
                    Batch view = view(finished, run.conventions());
                    check.addColumns(view);
                    chosen = choose(view, most);
                    check.addMarks(view);
                }
                left -= chosen == null ? finished.size() : chosen.length;
                if (chosen != null && endsWithTotals) {
                    chosen = Arrays.copyOf(chosen, chosen.length + 1);
                    chosen[chosen.length - 1] = finished.size();
                }
                next.accept(chosen == null ? all : all.select(chosen));
            }

            @Override
            public void end() {
                check.requireColumns();
            }

            @Override
            public boolean isSatisfied() {
                return left == 0 && endsEarly;
            }
        };
    }
}
