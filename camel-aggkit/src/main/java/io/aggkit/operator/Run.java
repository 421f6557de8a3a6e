package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Batches;
import io.aggkit.value.Column;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Opening;
import io.aggkit.value.Origin;
import io.aggkit.value.Projection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * One pass of a plan over an input: batches go in, in order, and result rows come out. It is used by one thread at
 * a time, and not again after it has thrown.
 */
public final class Run {
    private static final int SLICE_ROWS = 4096;
    /** For how long results wait for a column that no row has had yet, and that may be a typing error. */
    private static final long ROWS_OF_PATIENCE = 100_000;

    private final Plan plan;
    private final Intake intake;
    private final Operator operator;
    private final Finisher finisher;
    private final List<Batch> held = new ArrayList<>();
    private long rows;

    private final Projection projection;

    Run(Plan plan, Opening opening) {
        this.projection = plan.projection.with(plan.projection.conventions().with(opening));
        this.plan = plan;
        this.intake = new Intake(plan);
        this.operator = plan.blueprint.operators().get();
        this.finisher = new Finisher(plan.ending, opening);
        operator.finishBy(opening);
    }

    /** The number of rows so far, for the {@link Origin} of the next batch. */
    public long rows() {
        return rows;
    }

    public void add(Batch input) {
        add(new Plan.Ahead(input, null));
    }

    public void add(Plan.Ahead ahead) {
        Batch input = ahead.input();
        intake.survey().addColumns(input);
        rows += input.size();
        if (plan.holdsInput) {
            projection.requireSameMeaning(input);
            held.add((intake.filtersAfterSort() ? input : intake.filter(input)).detached());
            intake.survey().addMarks(input);
        } else {
            feed(ahead.prepared() != null ? ahead.prepared() : intake.prepare(intake.filter(input)));
        }
    }

    private void feed(Batch prepared) {
        intake.survey().addMarks(prepared);
        operator.add(prepared);
    }

    /**
     * Takes out the result rows that are finished, so that the run need not hold them.
     *
     * @param inClosingOrder whether rows may come in the order in which they close, not that in which they began
     */
    public Optional<Column> takeFinished(boolean inClosingOrder) {
        Blueprint.Closing closing = plan.blueprint.closing();
        boolean early =
                closing == Blueprint.Closing.IN_ORDER || (closing == Blueprint.Closing.OUT_OF_ORDER && inClosingOrder);
        if (!early
                || !plan.ending.orderBy().isEmpty()
                || (rows < ROWS_OF_PATIENCE && !intake.survey().hasAllColumns())) {
            return Optional.empty();
        }
        return Optional.of(finisher.apply(operator.takeClosed()));
    }

    /** Whether {@code limit} is reached, so that no further row can change the result. */
    public boolean isSatisfied() {
        // With sorted=true, a later row may show that a group which was given out was not whole.
        return finisher.isFull()
                && !plan.definition.flag(Option.SORTED, false)
                && intake.survey().hasAllColumns();
    }

    /** Ends the input, and gives the result rows that were not taken yet. */
    public Column finish() {
        intake.survey().requireColumns();
        if (!held.isEmpty()) {
            feedHeld();
        }
        Column result = finisher.apply(operator.takeAll());
        finisher.requireColumns();
        return result;
    }

    private void feedHeld() {
        Batch all = Batches.join(held, projection.conventions());
        held.clear();
        int[] order =
                plan.sortInput.isEmpty() ? Sorter.inOrder(all.size()) : Sorter.sort(all, plan.sortInput, all.size());
        if (intake.filtersAfterSort()) {
            all = intake.filter(all.select(order));
            order = Sorter.inOrder(all.size());
        }
        intake.count(all);
        for (int from = 0; from < order.length; from += SLICE_ROWS) {
            feed(intake.prepare(
                    all.select(Arrays.copyOfRange(order, from, Math.min(order.length, from + SLICE_ROWS)))));
        }
    }

    /** Writes the state of a run from which nothing was taken. {@link Plan#resume} reads it. */
    public void write(Encoder out) {
        out.writeLong(rows);
        intake.write(out);
        out.writeAll(held, batch -> Batches.write(batch, out));
        operator.write(out);
    }

    void read(Decoder in) {
        rows = in.readLong();
        intake.read(in);
        in.repeat(() -> {
            Batch batch = Batches.read(in, plan.projection.conventions());
            in.require(batch.width() == plan.projection.inputs().size());
            held.add(batch);
        });
        operator.read(in);
    }
}
