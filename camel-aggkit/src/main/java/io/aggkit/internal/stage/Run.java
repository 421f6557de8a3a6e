package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.operator.Finished;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Occasion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a plan's stages over an input: batches go in, in order, and result rows come out. It is used by one thread
 * at a time, and not again after it has thrown.
 */
public final class Run implements AutoCloseable {
    /** For how long results wait for a column that no row has had yet, and that may be a typing error. */
    private static final long ROWS_OF_PATIENCE = 100_000;

    private static final int MOST_GRAINS_FORMED = 8;

    private final RunContext context;
    private final List<Stage> stages;
    private final Stage.State[] states;
    private final int firstInTurn;
    private final Queue<Column> results = new ArrayDeque<>(2);
    private volatile UnaryOperator<Column> form = UnaryOperator.identity();
    private long rows;

    /** How many stages have been told of the end, and how many have passed all on. */
    private int ended;

    private int drained;

    /** @param firstInTurn the stage at which a batch goes on that was prepared before its turn */
    public Run(List<Stage> stages, int firstInTurn, RunContext context) {
        this.context = context;
        this.stages = stages;
        this.firstInTurn = firstInTurn;
        this.states = Stage.startAll(stages, context, new Results());
    }

    private final class Results implements Sink {
        @Override
        public void accept(Batch finished) {
            add(Finished.rowsOf(finished));
        }

        @Override
        public Runnable ahead(Batch finished) {
            Column rows = Finished.rowsOf(finished);
            // Rows take more room in their last form.
            boolean isSmall = !space().spills() && rows.size() <= MOST_GRAINS_FORMED * space().grain();
            Column formed = isSmall && rows.size() > 0 ? form.apply(rows) : rows;
            return () -> add(formed);
        }

        private void add(Column rows) {
            if (rows.size() > 0) {
                results.add(rows);
            }
        }
    }

    /** Lets the threads that finish result rows do what their reader would do next. Some rows still come as they are. */
    public void formResults(UnaryOperator<Column> change) {
        form = change;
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
        return new Run(all, operating, new RunContext(context.projection(), context.space(), context.isStored()));
    }

    /** The number of rows so far, for the {@link Origin} of the next batch. */
    public long rows() {
        return rows;
    }

    /** See {@link Sink#ahead}. Null if it sets bad rows aside. */
    public @Nullable InputBatch workAhead(Batch input) {
        return states[1] instanceof SiftingState ? null : new InputBatch(input, null, states[0].tryAhead(input));
    }

    public Workspace space() {
        return context.space();
    }

    /** Whether each column in use has been in some row. */
    public boolean hasAllColumns() {
        return context.check().hasAllColumns();
    }

    public void add(Batch input) {
        add(new InputBatch(input, null));
    }

    public void add(InputBatch batch) {
        rows += batch.input().size();
        context.space().noteInput(batch.input());
        if (batch.rest() != null) {
            batch.rest().run();
            return;
        }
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

    /** Has {@link #pollFinished} give the result rows that are finished: see {@link Stage.State#passFinished}. */
    public void passFinished(boolean inClosingOrder) {
        if (rows < ROWS_OF_PATIENCE && !hasAllColumns()) {
            return;
        }
        for (Stage.State state : states) {
            state.passFinished(inClosingOrder);
        }
    }

    /** One of those that are finished. Joining them would hide the types of their columns. */
    public @Nullable Column pollFinished() {
        return rows < ROWS_OF_PATIENCE && ended == 0 && !hasAllColumns() ? null : results.poll();
    }

    /** Whether {@code limit} is reached, so that no further row can change the result. */
    public boolean isSatisfied() {
        return states[states.length - 1].isSatisfied() && context.check().hasAllColumns();
    }

    /** Ends the input, and gives some of the result rows that were not taken yet; null once there are none. */
    public @Nullable Column finishSome(boolean inClosingOrder) {
        if (ended == 0 && states[1] instanceof SiftingState sieve) {
            // The rows that it still holds may have columns that unnest is yet to find.
            sieve.end();
        }
        while (drained < states.length && (ended == 0 || results.isEmpty())) {
            if (ended == drained) {
                states[ended++].end();
            }
            if ((drained < states.length - 1 && isSatisfied()) || !states[drained].passMore()) {
                drained++;
            } else {
                for (int later = drained + 1; later < states.length; later++) {
                    states[later].passFinished(inClosingOrder);
                }
            }
        }
        return results.poll();
    }

    /** The fault to report in place of one that has just shown: that of an earlier row, if there is one. */
    public RuntimeException firstFault(RuntimeException latest) {
        try {
            Stream.of(states).forEach(Stage.State::catchUp);
            return latest;
        } catch (AggkitException earlier) {
            return earlier;
        }
    }

    /** Gives back its memory and its temporary files. */
    @Override
    public void close() {
        context.space().close();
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
