package io.aggkit.internal.stage;

import io.aggkit.internal.input.InputCheck;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Occasion;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/**
 * What the stages of one run share.
 *
 * @param projection with the opening rows of the run's input
 * @param positions gathers the state of the stages that count positions, in their order
 * @param isStored whether the state may be written, so that it keeps its stored form until the end
 */
public record RunContext(
        Projection projection,
        InputCheck check,
        List<Positions> positions,
        AtomicReference<Occasion> occasion,
        Workspace space,
        boolean isStored) {
    public RunContext(Projection projection) {
        this(projection, Workspace.inHeap(), true);
    }

    public RunContext(Projection projection, Workspace space, boolean isStored) {
        this(
                projection,
                new InputCheck(projection.inputs()),
                new ArrayList<>(0),
                new AtomicReference<>(Occasion.NONE),
                space,
                isStored);
    }

    /** For what is worked out of its results. */
    Conventions conventions() {
        return projection.conventions().on(Objects.requireNonNull(occasion.get()));
    }
}
