package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import java.util.function.Consumer;

/**
 * Takes the batches that a scan has read, and finds the columns that no row has.
 *
 * @param isHeld whether the rows are used only later, apart from their input
 */
public record ReadStage(boolean isHeld) implements Stage {
    @Override
    public State start(RunContext run, Consumer<Batch> next) {
        return new State() {
            @Override
            public void accept(Batch input) {
                run.check().addColumns(input);
                if (isHeld) {
                    run.projection().requireSameMeaning(input);
                }
                next.accept(input);
            }

            @Override
            public void end() {
                run.check().requireColumns();
            }
        };
    }
}
