package io.aggkit.internal.stage;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Tables;
import io.aggkit.internal.operator.Finished;
import io.aggkit.internal.value.Occasion;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One pass of a plan's stages over an input: batches go in, in order, and result rows come out. It is used by one thread
 * at a time, and not again after it has thrown.
 */
public final class Run {
    /** For how long results wait for a column that no row has had yet, and that may be a typing error. */
    private static final long ROWS_OF_PATIENCE = 100_000;

    private final RunContext context;
    private final List<Stage> stages;
    private final Stage.State[] states;
    private final int firstInTurn;
    private final List<Column> results = new ArrayList<>(1);
    private long rows;

    /** @param firstInTurn the stage at which a batch goes on that was prepared before its turn */
    public Run(List<Stage> stages, int firstInTurn, RunContext context) {
        this.context = context;
        this.stages = stages;
        this.firstInTurn = firstInTurn;
        this.states = Stage.startAll(stages, context, finished -> results.add(Finished.rowsOf(finished)));
    }

    /** Says on what occasion its results are worked out. */
    public Run on(Occasion occasion) {
        context.occasion().set(occasion);
        return this;
    }

    /** In place of a run that has had no rows, one that sets bad rows aside. Its state cannot be written. */
    public Run sifting(Sifting sifting) {
        List<Stage> all = new ArrayList<>(stages.subList(0, 1));
        all.addAll(sifting.arrange(stages.subList(1, firstInTurn)));
        int operating = all.size();
        all.addAll(stages.subList(firstInTurn, stages.size()));
        return new Run(all, operating, new RunContext(context.projection()));
    }

    /** The number of rows so far, for the {@link Origin} of the next batch. */
    public long rows() {
        return rows;
    }

    public void add(Batch input) {
        add(new InputBatch(input, null));
    }

    public void add(InputBatch batch) {
        rows += batch.input().size();
        if (batch.prepared() == null) {
            states[0].accept(batch.input());
            return;
        }
        context.check().addColumns(batch.input());
        if (states[1] instanceof SiftingState sieve) {
            sieve.add(batch);
        } else {
            states[firstInTurn].accept(batch.prepared());
        }
    }

    /** Takes out the result rows that are finished: see {@link Stage.State#passFinished}. */
    public Optional<Column> takeFinished(boolean inClosingOrder) {
        if (rows >= ROWS_OF_PATIENCE || context.check().hasAllColumns()) {
            for (Stage.State state : states) {
                state.passFinished(inClosingOrder);
            }
        }
        return results.isEmpty() ? Optional.empty() : Optional.of(takeResults());
    }

    private Column takeResults() {
        Column all = Tables.join(results);
        results.clear();
        return all;
    }

    /** Whether {@code limit} is reached, so that no further row can change the result. */
    public boolean isSatisfied() {
        return states[states.length - 1].isSatisfied() && context.check().hasAllColumns();
    }

    /** Ends the input, and gives the result rows that were not taken yet. */
    public Column finish() {
        for (Stage.State state : states) {
            state.end();
        }
        return takeResults();
    }

    /** Writes the state of a run from which nothing was taken. */
    public void write(Encoder out) {
        out.writeLong(rows);
        context.check().write(out);
        inStoredOrder(state -> state.write(out), () -> out.writeLong(0));
    }

    public Run read(Decoder in) {
        rows = in.readLong();
        context.check().read(in);
        inStoredOrder(state -> state.read(in), () -> in.readBelow(1));
        return this;
    }

    /** @param withoutSort stands for the count of sorted batches, which every stored run has */
    private void inStoredOrder(Consumer<Stage.State> action, Runnable withoutSort) {
        Stream.of(states).filter(state -> !state.holdsRows()).forEach(action);
        List<Stage.State> holding =
                Stream.of(states).filter(Stage.State::holdsRows).toList();
        if (holding.size() == 1) {
            withoutSort.run();
        }
        holding.forEach(action);
    }
}
