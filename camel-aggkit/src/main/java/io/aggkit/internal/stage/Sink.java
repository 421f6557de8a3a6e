package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Takes batches in order. */
@FunctionalInterface
public interface Sink extends Consumer<Batch> {
    /**
     * Does what depends on no other batch, and gives the rest of {@link #accept}, which has to run in the batch's turn. Any thread may call
     * it. It changes nothing, since that turn may never come.
     */
    default Runnable ahead(Batch batch) {
        return () -> accept(batch);
    }

    /** One that passes each batch on to this in another form. */
    default Sink after(UnaryOperator<Batch> change) {
        Sink next = this;
        return new Sink() {
            @Override
            public void accept(Batch batch) {
                next.accept(change.apply(batch));
            }

            @Override
            public Runnable ahead(Batch batch) {
                return next.ahead(change.apply(batch));
            }
        };
    }

    /** The same, but a fault is found again in the batch's turn, when the numbers of its rows are known. */
    default Runnable tryAhead(Batch batch) {
        try {
            return ahead(batch);
        } catch (AggkitException e) {
            batch.findings().marks.clear();
            return () -> accept(batch);
        }
    }
}
