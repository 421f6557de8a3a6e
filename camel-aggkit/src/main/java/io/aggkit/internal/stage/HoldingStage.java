package io.aggkit.internal.stage;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A stage that holds the whole input, and works on it at the end. */
public interface HoldingStage extends Stage {
    /** Its state, which cannot be written. */
    State hold(RunContext run, Sink next);

    /** Reads of some rows what it will read at the end, so that a bad one shows now. It tells what it will order. */
    void rehearse(Batch rows, BiConsumer<Column, String> ordered);

    @Override
    default State start(RunContext run, Sink next) {
        State working = hold(run, next);
        if (!run.isStored()) {
            return working;
        }
        List<Batch> held = new ArrayList<>();
        return new State() {
            @Override
            public void accept(Batch batch) {
                held.add(batch.detached());
                run.check().addLateFindings(batch);
            }

            @Override
            public void end() {
                held.forEach(working);
                held.clear();
                working.end();
            }

            @Override
            public boolean passMore() {
                return working.passMore();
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
