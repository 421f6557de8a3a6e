package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.input.BadRow;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.stage.Run;
import io.aggkit.internal.stage.Sifting;
import io.aggkit.internal.stage.SiftingState;
import io.aggkit.internal.value.OpeningRows;
import java.util.function.Consumer;

/** Starts a plan so that it sets bad rows aside. */
public final class RejectingRuns {
    private RejectingRuns() {}

    /** @param mayWait see {@link Sifting} */
    public static Run start(
            Plan plan, OpeningRows opening, Workspace space, boolean mayWait, Consumer<BadRow> rejects) {
        return plan.start(opening, space).sifting(new Sifting(plan.compiled.checks, mayWait, rejects));
    }

    /** Prepares the good rows of one message, for groups that outlive it. */
    public static SiftingState ofMessage(
            Plan plan, boolean mayWait, Consumer<BadRow> rejects, Consumer<InputBatch> next) {
        requireFitForMessages(plan);
        return new Sifting(plan.compiled.checks, mayWait, rejects).start(plan.intake(), plan.projection, next);
    }

    /** @throws AggkitException if the plan has rejectsTo, but cannot tell a message's bad rows as that comes */
    public static void requireFitForMessages(Plan plan) {
        if (!plan.definition.has(Option.REJECTS_TO)) {
            return;
        }
        if (plan.holding != null) {
            throw new AggkitException(
                    "On aggregate, rejectsTo does not combine with what holds the whole input, as sortInput does: a bad row would"
                            + " show only at completion, when its message is gone. Use it on a whole body, or on split");
        }
        if (plan.compiled.isLive() && !plan.unnesting.isEmpty() && plan.definition.flag(Option.BATCH)) {
            throw new AggkitException(
                    "Live, rejectsTo with batch=true does not combine with unnest: a mended batch would"
                            + " give its items other places, and count some twice. Split the batch first");
        }
        if (plan.keepsPositions && plan.definition.flag(Option.BATCH)) {
            throw new AggkitException(
                    "Live and on aggregate, rejectsTo with batch=true does not combine with row_number or"
                            + " lag: a position is taken back only with its whole message. Split the batch first");
        }
    }
}
