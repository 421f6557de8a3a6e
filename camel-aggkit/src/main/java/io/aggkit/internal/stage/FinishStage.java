package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.input.InputCheck;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.operator.Finished;
import io.aggkit.internal.value.OpeningRows;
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
 */
public record FinishStage(
        Projection projection,
        Map<Integer, Expr> ofGroups,
        @Nullable Expr having,
        List<Item> orderBy,
        long limit,
        boolean endsEarly)
        implements Stage {
    /** The batch that {@code having} and {@code orderBy} are evaluated on. */
    public Batch view(Batch finished, OpeningRows opening) {
        Batch batch = projection
                .with(projection.conventions().with(opening))
                .project(Finished.rowsOf(finished), Envelope.NONE, Finished.ORIGIN);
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
            public void accept(Batch finished) {
                int most = (int) Math.min(left, finished.size());
                Batch result = finished;
                if (having != null || !orderBy.isEmpty()) {
                    Batch view = view(finished, run.opening());
                    check.addColumns(view);
                    result = finished.select(choose(view, most));
                    check.addMarks(view);
                } else if (most < finished.size()) {
                    result = finished.select(RowSets.all(most));
                }
                left -= result.size();
                next.accept(result);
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
