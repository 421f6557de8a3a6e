package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.input.BadRow;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.value.OpeningRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link Sieve} that also keeps ordered values to {@link OneKind}, for which it waits for the first rows. */
public final class SiftingState implements Stage.State {
    private final Sieve sieve;
    private final Sieve ballot;
    private final Map<Integer, OneKind> kinds = new HashMap<>();
    private final Function<Batch, List<OneKind.Ordered>> inspection;
    private @Nullable List<InputBatch> opening;
    private long rows;

    /** @param inspection may refuse a row that has passed the stages */
    SiftingState(
            List<Stage> stages,
            Projection projection,
            Function<Batch, List<OneKind.Ordered>> inspection,
            boolean waits,
            Consumer<BadRow> rejects,
            Consumer<InputBatch> next) {
        this.inspection = inspection;
        this.sieve = new Sieve(stages, projection, passed -> inspect(passed, OneKind::require), rejects, next);
        this.ballot = new Sieve(stages, projection, passed -> inspect(passed, OneKind::vote), row -> {}, rest -> {});
        this.opening = waits ? new ArrayList<>() : null;
    }

    private void inspect(Batch passed, BiConsumer<OneKind, OneKind.Ordered> action) {
        List<OneKind.Ordered> columns = inspection.apply(passed);
        for (int place = 0; place < columns.size(); place++) {
            action.accept(kinds.computeIfAbsent(place, first -> new OneKind()), columns.get(place));
        }
    }

    @Override
    public void accept(Batch input) {
        add(new InputBatch(input, null));
    }

    public void add(InputBatch batch) {
        if (opening == null) {
            sieve.accept(batch);
            return;
        }
        opening.add(batch);
        rows += batch.input().size();
        if (rows >= OpeningRows.ROWS) {
            end();
        }
    }

    @Override
    public void end() {
        List<InputBatch> held = opening;
        opening = null;
        if (held != null) {
            held.forEach(ballot::accept);
            held.forEach(sieve::accept);
        }
    }
}
