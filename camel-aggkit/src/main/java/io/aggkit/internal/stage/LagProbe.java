package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.RowFault;
import io.aggkit.internal.expr.Expr;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tries each row as if it followed itself. So text that only {@code lag} would read fails with its own row, and not with
 * the next one, when it has counted already.
 */
final class LagProbe {
    private final List<Stage> stages;
    private boolean isTelling;

    LagProbe(List<Stage> stages) {
        this.stages = stages;
        this.isTelling =
                callsOf(stages).stream().anyMatch(call -> call.function().argument() != null);
    }

    static List<Positions.Call> callsOf(List<Stage> stages) {
        return stages.stream()
                .flatMap(stage -> stage instanceof PositionStage counting ? counting.calls().stream() : Stream.empty())
                .toList();
    }

    void check(Batch input) {
        try {
            Batch rows = input;
            for (int place = 0; isTelling && place < stages.size(); place++) {
                Stage stage = stages.get(place);
                rows = stage instanceof PositionStage counting
                        ? followingThemselves(rows, counting)
                        : ((Stage.Stateless) stage).apply(rows);
            }
        } catch (AggkitException e) {
            if (e instanceof RowFault fault && fault.isAboutText()) {
                throw fault.blamingItsRow();
            }
            // The expression needs two rows that differ, as the logarithm of their difference does.
            isTelling = false;
        }
    }

    private static Batch followingThemselves(Batch input, PositionStage counting) {
        Batch rows = input;
        for (Positions.Call call : counting.calls()) {
            Expr argument = call.function().argument();
            rows = argument == null ? rows : rows.withColumn(call.slot(), argument.eval(rows));
        }
        return rows;
    }
}
