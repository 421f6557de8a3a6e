package io.aggkit.operator;

import io.aggkit.expr.Expr;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operation's state for one live key. It takes one prepared row at a time. */
public final class LiveOperator {
    private final LivePlan live;
    private final Operator operator;

    /**
     * A result row.
     *
     * @param group which of the groups that closed together it comes from, counted from 0
     * @param fault why the row could not be worked out; it then holds the group's keys and aggregates
     */
    public record Result(
            int group,
            List<@Nullable Object> key,
            @Nullable Object row,
            @Nullable String fault) {}

    /** The groups that closed, of which {@code having} may have dropped some. */
    public record Closed(int groups, List<Result> results) {
        static final Closed NONE = new Closed(0, List.of());
    }

    LiveOperator(LivePlan live) {
        this.live = live;
        this.operator = live.plan.blueprint.operators().get();
    }

    /** Adds a row, and gives what the operation's own rule then closes. After a fault, the state is unusable. */
    public Closed add(Batch preparedRow) {
        operator.add(preparedRow);
        Closed closed = operator.hasClosed() ? results(operator.takeClosed()) : Closed.NONE;
        if (live.checksResults && isOpen()) {
            // A row that would spoil the result fails now, while it has a sender.
            new Finisher(live.plan.ending).apply(operator.peek(Totals.Effort.CHEAP_ONLY));
        }
        return closed;
    }

    public boolean isOpen() {
        return operator.hasOpen();
    }

    /** Whether {@code completionPredicate} holds for the open group. */
    public boolean isComplete() {
        Expr predicate = live.plan.completionPredicate;
        return predicate != null
                && predicate.rowsWhere(live.plan.ending.view(operator.peek(Totals.Effort.ON_DEMAND))).length > 0;
    }

    /** The rows that closing would give now. */
    public Closed preview() {
        try {
            return results(operator.peek(Totals.Effort.ALL));
        } catch (AggkitException e) {
            return new Closed(1, List.of(new Result(0, List.of(), operator.contents(), e.getMessage())));
        }
    }

    private Closed results(Output output) {
        Column rows = output.rows();
        Expr having = live.plan.ending.having();
        int[] passing = having == null ? Sorter.inOrder(rows.size()) : having.rowsWhere(live.plan.ending.view(output));
        List<Result> results = new ArrayList<>(passing.length);
        for (int row : passing) {
            List<@Nullable Object> key = new ArrayList<>();
            output.keys().forEach(part -> key.add(part.get(row)));
            results.add(new Result(row, key, rows.get(row), null));
        }
        return new Closed(rows.size(), results);
    }

    public void write(Encoder out) {
        operator.write(out);
    }

    public void read(Decoder in) {
        operator.read(in);
    }
}
