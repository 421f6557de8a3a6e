package io.aggkit.internal.stage;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A stage that holds the whole input, and works on it at the end. */
public interface HoldingStage extends Stage {
    /**
     * @param batches at least one. It may change the list
     * @param conventions those of the run
     */
    void release(List<Batch> batches, Conventions conventions, Consumer<Batch> next);

    /** Reads of some rows what it will read at the end, so that a bad one shows now. It tells what it will order. */
    void rehearse(Batch rows, BiConsumer<Column, String> ordered);

    @Override
    default State start(RunContext run, Consumer<Batch> next) {
        List<Batch> held = new ArrayList<>();
        return new State() {
            @Override
            public void accept(Batch batch) {
                held.add(batch.detached());
                run.check().addLateFindings(batch);
            }

            @Override
            public void end() {
                if (!held.isEmpty()) {
                    release(held, run.projection().conventions(), next);
                    held.clear();
                }
            }

            @Override
            public boolean holdsRows() {
                return true;
            }

            @Override
            public void write(Encoder out) {
                out.writeAll(held, batch -> StoredBatches.write(batch, out));
            }

            @Override
            public void read(Decoder in) {
                in.repeat(() -> held.add(StoredBatches.read(in, run.projection().conventions())));
                in.require(held.stream()
                        .allMatch(batch ->
                                batch.width() == run.projection().inputs().size()));
            }
        };
    }
}
