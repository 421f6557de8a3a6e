package io.aggkit.internal.stage;

import io.aggkit.internal.input.InputCheck;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.value.OpeningRows;
import java.util.ArrayList;
import java.util.List;

/**
 * What the stages of one run share.
 *
 * @param projection with the opening rows of the run's input
 * @param positions gathers the state of the stages that count positions, in their order
 */
public record RunContext(Projection projection, InputCheck check, List<Positions> positions) {
    public RunContext(Projection projection) {
        this(projection, new InputCheck(projection.inputs()), new ArrayList<>(0));
    }

    OpeningRows opening() {
        return projection.conventions().opening();
    }
}
