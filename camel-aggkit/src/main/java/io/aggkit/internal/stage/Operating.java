package io.aggkit.internal.stage;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.operator.GroupingOperator;
import io.aggkit.internal.operator.Operator;
import io.aggkit.internal.spill.Workspace;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One operator in the heap: for a run that may be stored, and for groups that depend on each other. */
final class Operating implements Stage.State {
    private static final int MOST_GRAINS_HELD = 4;

    private final OperateStage stage;
    private final Operator operator;
    private final RunContext run;
    private final Sink next;
    private final Workspace.Account account;

    /** The groups that have closed out of order, once they are many. */
    private @Nullable SpillingSort closed;

    private BooleanSupplier rest = () -> false;
    private long rowsHeld;

    Operating(OperateStage stage, Operator operator, RunContext run, Sink next) {
        this.stage = stage;
        this.operator = operator;
        this.run = run;
        this.next = next;
        this.account = run.space().account();
    }

    @Override
    public void accept(Batch prepared) {
        run.check().addLateFindings(prepared);
        operator.add(prepared);
        rowsHeld += prepared.size();
        if (!run.isStored() && rowsHeld > run.space().grain() && operator instanceof GroupingOperator groups) {
            groups.weigh(prepared);
            account.set(groups.bytes());
            Workspace.requireHeap(
                    groups.bytes(),
                    "The groups of rollup, totals, byAny or windows, or the open runs or lists of a size,");
        }
    }

    @Override
    public void passFinished(boolean inClosingOrder) {
        OperateStage.Closing closing = stage.closing();
        if (closing == OperateStage.Closing.AT_THE_END) {
            return;
        }
        operator.finishBy(run.conventions());
        if (closing == OperateStage.Closing.IN_ORDER || (inClosingOrder && !stage.isOrdered())) {
            next.accept(operator.takeClosed());
        } else if (rowsHeld > (long) MOST_GRAINS_HELD * run.space().grain()) {
            closed = closed != null
                    ? closed
                    : new SpillingSort(SortOrder.BY_PLACE, Long.MAX_VALUE, run.conventions(), run.space());
            take(closed, false);
        }
    }

    private void take(SpillingSort sort, boolean all) {
        Batch placed = ((GroupingOperator) operator).takeWithBeginnings(all);
        sort.add(stage.needed(SortOrder.BY_PLACE.withoutKeys(placed)).plus(placed.column(placed.width() - 1)));
    }

    @Override
    public void end() {
        operator.finishBy(run.conventions());
        if (closed == null) {
            next.accept(operator.takeAll());
        } else {
            take(closed, true);
            rest = closed.finish(next.after(SortOrder.BY_PLACE::withoutKeys));
        }
    }

    @Override
    public boolean passMore() {
        return rest.getAsBoolean();
    }

    @Override
    public boolean holdsRows() {
        return true;
    }

    @Override
    public void write(Encoder out) {
        operator.write(out);
    }

    @Override
    public void read(Decoder in) {
        operator.read(in);
    }
}
