package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.RowFault;
import io.aggkit.internal.expr.Expr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Tries each row as if it followed itself. So text that only {@code lag} or {@code lead} would read fails with its own
 * row, and not with another one, when it has counted already.
 */
public final class LagProbe {
    private final List<Stage> stages;
    private boolean isTelling;

    public LagProbe(List<Stage> stages) {
        this.stages = stages;
        this.isTelling = stages.stream().anyMatch(stage -> !passedOnBy(stage).isEmpty());
    }

    static List<Positions.Call> callsOf(List<Stage> stages) {
        return stages.stream()
                .flatMap(stage -> stage instanceof PositionStage counting ? counting.calls().stream() : Stream.empty())
                .toList();
    }

    /** By slot, what a stage takes from another row. */
    private static Map<Integer, Expr> passedOnBy(Stage stage) {
        Map<Integer, Expr> values = new LinkedHashMap<>();
        if (stage instanceof PositionStage counting) {
            counting.calls().forEach(call -> values.computeIfAbsent(call.slot(), slot -> call.lagged()));
        } else if (stage instanceof WindowStage windows) {
            windows.calls()
                    .forEach(call -> values.computeIfAbsent(
                            call.slot(), slot -> call.window().argument()));
        }
        return values;
    }

    public void check(Batch input) {
        try {
            Batch rows = input.forTrial();
            for (int place = 0; isTelling && place < stages.size(); place++) {
                Stage stage = stages.get(place);
                rows = stage instanceof Stage.Stateless alone ? alone.rehearse(rows) : rows;
                for (Map.Entry<Integer, Expr> value : passedOnBy(stage).entrySet()) {
                    rows = rows.withColumn(value.getKey(), value.getValue().eval(rows));
                }
            }
        } catch (AggkitException e) {
            if (e instanceof RowFault fault && fault.isAboutText()) {
                throw fault.blamingItsRow();
            }
            // The expression needs two rows that differ, as the logarithm of their difference does.
            isTelling = false;
        }
    }
}
