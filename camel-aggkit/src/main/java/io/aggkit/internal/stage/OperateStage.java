package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.operator.KeyedGroups;
import io.aggkit.internal.operator.Operator;
import io.aggkit.internal.operator.RowOperator;
import java.util.function.Supplier;

/**
 * Gives prepared rows to an {@link Operator}, and passes on what that has {@link Finished}.
 *
 * @param keepsGroups whether the next stage reads more of a group than its result row
 * @param isOrdered whether the next stage sorts, and so needs ties in the order in which they began
 */
public record OperateStage(Supplier<Operator> operators, Closing closing, boolean keepsGroups, boolean isOrdered)
        implements Stage {
    /** When groups can be passed on. */
    public enum Closing {
        AT_THE_END,
        IN_ORDER,
        /** Early, but not in the order in which they began. */
        OUT_OF_ORDER
    }

    @Override
    public State start(RunContext run, Sink next) {
        Operator operator = operators.get();
        if (run.isStored()) {
            return new Operating(this, operator, run, next);
        }
        if (operator instanceof RowOperator rows) {
            return (Eager) prepared -> {
                Runnable rest = next.ahead(rows.finish(prepared));
                return () -> {
                    run.check().addLateFindings(prepared);
                    rest.run();
                };
            };
        }
        KeyedGroups groups = KeyedGroups.of(operator);
        return groups != null
                ? new SharedGrouping(groups, run, this::needed, next)
                : new Operating(this, operator, run, next);
    }

    /** Of a finished batch, what has to be held. */
    Batch needed(Batch finished) {
        return keepsGroups ? finished : finished.slots(finished.width() - 1, finished.width());
    }
}
