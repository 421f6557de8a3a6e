package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Survey;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps before the operation, with the state that they need: {@code where}, positions, and preparation. */
final class Intake {
    private final Plan plan;
    private final Survey survey;
    private final @Nullable Positions filterPositions;
    private final @Nullable Positions positions;

    Intake(Plan plan) {
        this.plan = plan;
        this.survey = new Survey(plan.projection.inputs());
        this.filterPositions = positions(plan.filterPositions, plan);
        this.positions = positions(plan.positions, plan);
    }

    private static @Nullable Positions positions(List<Positions.Call> calls, Plan plan) {
        return calls.isEmpty() ? null : new Positions(calls, plan.partitionBy, plan.projection.conventions());
    }

    Survey survey() {
        return survey;
    }

    List<Positions> positions() {
        return Stream.of(filterPositions, positions).filter(Objects::nonNull).toList();
    }

    Batch filter(Batch input) {
        Batch passing = plan.filter(filterPositions == null ? input : filterPositions.fill(input));
        passing.requireNoFooter();
        return passing;
    }

    /** Whether {@code where} has to wait for {@code sortInput}. State of format 1 has begun to filter before it. */
    boolean filtersAfterSort() {
        return filterPositions != null && !plan.sortInput.isEmpty() && !filterPositions.hasSeenRows();
    }

    /** Shows the whole input in advance, for {@code ntile}. */
    void count(Batch all) {
        if (positions != null && Positions.needWholeInput(plan.positions)) {
            positions.count(all);
        }
    }

    Batch prepare(Batch filtered) {
        return plan.preparation.apply(positions == null ? filtered : positions.fill(filtered));
    }

    void write(Encoder out) {
        survey.write(out);
        positions().forEach(state -> state.write(out));
    }

    void read(Decoder in) {
        survey.read(in);
        positions().forEach(state -> state.read(in));
    }
}
