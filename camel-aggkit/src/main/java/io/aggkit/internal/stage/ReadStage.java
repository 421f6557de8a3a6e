package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;

/**
 * Takes the batches that a scan has read, and finds the columns that no row has.
 *
 * @param isHeld whether the rows are used only later, apart from their input
 */
public record ReadStage(boolean isHeld) implements Stage {
    @Override
    public State start(RunContext run, Sink next) {
        return new State() {
            @Override
            public void accept(Batch input) {
                check(input);
                next.accept(input);
            }

            @Override
            public Runnable ahead(Batch input) {
                Runnable rest = next.ahead(input);
                return () -> {
                    check(input);
                    rest.run();
                };
            }

            private void check(Batch input) {
                run.check().addColumns(input);
                if (isHeld) {
                    run.projection().requireSameMeaning(input);
                }
            }

            @Override
            public void end() {
                run.check().requireColumns();
            }
        };
    }
}
