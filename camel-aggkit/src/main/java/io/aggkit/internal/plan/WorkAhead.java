package io.aggkit.internal.plan;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.stage.Run;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The work on a batch that a scan's threads can do before its turn. Users' code is not run. */
public final class WorkAhead implements Function<Batch, InputBatch> {
    private final Plan plan;
    private volatile @Nullable Run run;

    public WorkAhead(Plan plan) {
        this.plan = plan;
    }

    public Plan plan() {
        return plan;
    }

    /** Says that all batches go to this run, which can then do more of its work ahead. */
    public void feed(Run only) {
        run = plan.definition.functions().isEmpty() ? only : null;
    }

    @Override
    public InputBatch apply(Batch input) {
        Run known = run;
        InputBatch ahead = known == null ? null : known.workAhead(input);
        return ahead != null ? ahead : plan.workAhead(input);
    }
}
