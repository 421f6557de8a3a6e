package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.operator.Finished;
import io.aggkit.internal.operator.GroupAggregates;
import io.aggkit.internal.operator.GroupingOperator;
import io.aggkit.internal.operator.Operator;
import io.aggkit.internal.window.Window;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operation's state for one live key. It takes one prepared row at a time. */
public final class LiveOperator {
    private final LivePlan live;
    private final Operator operator;
    private final @Nullable GroupAggregates aggregates;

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
        this.operator = live.plan.operator.operators().get();
        this.aggregates = operator.aggregates();
    }

    /**
     * Adds a row, and gives what the operation's own rule then closes. After a fault, the state is unusable.
     *
     * @param lacking the aggregates that the row has no arguments for
     */
    public Closed add(Batch preparedRow, BitSet lacking) {
        if (aggregates != null) {
            aggregates.lack(lacking);
        }
        operator.add(preparedRow);
        boolean undecided = isUndecided();
        Closed closed = operator.hasClosed() ? results(operator.takeClosed(), undecided) : Closed.NONE;
        if (live.checksResults && isOpen()) {
            // A row that would spoil the result fails now, while it has a sender.
            passing(operator.peek(GroupAggregates.Effort.CHEAP_ONLY), isUndecided());
        }
        return closed;
    }

    /** Adds a row that the open group has taken before. */
    public void addAgain(Batch preparedRow, BitSet lacking) {
        Objects.requireNonNull(aggregates).lack(lacking);
        operator.extend(preparedRow);
    }

    /** Its keys and aggregates, for when no result can be worked out. */
    public List<Object> contents() {
        return operator.contents();
    }

    public boolean isOpen() {
        return operator.hasOpen();
    }

    /** Whether {@code completionPredicate} holds for the open group. */
    public boolean isComplete() {
        Expr predicate = live.plan.completionPredicate;
        return predicate != null
                && !(aggregates != null && aggregates.hasGap(live.plan.usedByPredicate))
                && predicate.rowsWhere(view(operator.peek(GroupAggregates.Effort.ON_DEMAND))).length > 0;
    }

    /** Adds the rows of a later one of the same key, which stays as it is. */
    public void absorb(LiveOperator later) {
        ((GroupingOperator) operator).absorb((GroupingOperator) later.operator);
    }

    /**
     * The rows that closing would give now.
     *
     * @param window the one whose rows it holds, if the plan has windows
     */
    public Closed preview(@Nullable Window window) {
        try {
            return results(window == null ? operator.peek(GroupAggregates.Effort.ALL) : peek(window), isUndecided());
        } catch (AggkitException e) {
            return new Closed(1, List.of(new Result(0, List.of(), operator.contents(), e.getMessage())));
        }
    }

    private Batch peek(Window window) {
        ZoneId zone = live.plan.projection.conventions().dates().zone();
        return ((GroupingOperator) operator)
                .peek(List.of(
                        Window.column(new long[] {window.start()}, zone),
                        Window.column(new long[] {window.end()}, zone)));
    }

    private Batch view(Batch finished) {
        return live.plan.finish.view(finished, live.plan.projection.conventions());
    }

    /** Whether {@code having} lacks an aggregate. It then drops nothing, since it might drop a group that passes. */
    private boolean isUndecided() {
        return aggregates != null && aggregates.hasGap(live.plan.usedByHaving);
    }

    private int[] passing(Batch finished, boolean undecided) {
        Expr having = live.plan.finish.having();
        return having == null || undecided ? RowSets.all(finished.size()) : having.rowsWhere(view(finished));
    }

    private Closed results(Batch finished, boolean undecided) {
        List<Result> results = new ArrayList<>(1);
        int width = live.windows() == null
                ? live.plan.operator.resultKeys()
                : live.plan.operator.keys().width();
        for (int row : passing(finished, undecided)) {
            List<@Nullable Object> key = new ArrayList<>();
            for (int part = 0; part < width; part++) {
                key.add(finished.column(part).get(row));
            }
            results.add(new Result(row, key, Finished.rowsOf(finished).get(row), null));
        }
        return new Closed(finished.size(), results);
    }

    public void write(Encoder out) {
        if (aggregates != null) {
            aggregates.storeAs(live.unchanged.aggregatePlaces);
        }
        operator.write(out);
    }

    /** Reads what this plan wrote. */
    public void read(Decoder in) {
        read(in, live.unchanged);
    }

    public void read(Decoder in, LayoutChange from) {
        if (aggregates != null) {
            aggregates.storeAs(from.aggregatePlaces);
        }
        operator.read(in);
        if (from.keyPlaces != null) {
            operator.reorderKeys(from.keyPlaces);
        }
    }

    public void readFormatOne(Decoder in) {
        operator.read(in);
    }
}
