package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.InputCheck;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.stage.LagProbe;
import io.aggkit.internal.stage.Positions;
import io.aggkit.internal.stage.RunContext;
import io.aggkit.internal.stage.Stage;
import io.aggkit.internal.value.Names;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns the batches of one message after another into prepared rows. */
public final class LiveIntake {
    private final Plan plan;
    private final Consumer<Batch> intake;
    private final List<Integer> keySlots;
    private @Nullable Batch prepared;
    private final List<Positions> positions;
    private final Set<String> columnsSeen = new LinkedHashSet<>();
    private final InputCheck marks;
    private final LagProbe lags;
    private boolean lacksKey;
    private boolean hasKey;

    LiveIntake(Plan plan) {
        this.plan = plan;
        RunContext run = new RunContext(plan.projection);
        List<Stage> stages =
                plan.intake().subList(plan.unnesting.size(), plan.intake().size());
        this.intake = Stage.startAll(stages, run, batch -> prepared = batch)[0];
        // A map has no flush, so a bad value that it has kept would fail each later row of its partition.
        this.lags = new LagProbe(plan.map != null || plan.definition.has(Option.REJECTS_TO) ? stages : List.of());
        this.keySlots = plan.compiled.keySlots;
        this.positions = run.positions();
        this.marks = run.check();
    }

    void keepPositionsIn(IntFunction<Positions.Store> stores) {
        for (Positions state : positions) {
            List<Positions.Call> calls = state.calls();
            int step =
                    ((Input.Computed) plan.projection.inputs().get(calls.get(0).slot())).step();
            state.keepIn(
                    stores.apply(step),
                    StateLayout.spelled(
                            calls.stream().map(Positions.Call::canonical).toList()));
        }
    }

    public void beginMessage() {
        lacksKey = false;
        hasKey = keySlots.isEmpty();
        columnsSeen.clear();
        marks.forgetMarks();
    }

    public Batch prepare(InputBatch ahead) {
        Batch input = ahead.input();
        lags.check(input);
        Batch rows = ahead.prepared() != null ? ahead.prepared() : prepareUnchecked(input);
        marks.addMarks(rows);
        for (int slot : keySlots) {
            hasKey |= input.findings().has(slot);
        }
        if (!hasKey && rows.size() > 0) {
            lacksKey = true;
            columnsSeen.addAll(input.findings().names);
        }
        return rows;
    }

    /** Prepares rows without a check of their columns, as for those that were checked where they were sent. */
    public Batch prepareUnchecked(Batch input) {
        intake.accept(input);
        Batch rows = Objects.requireNonNull(prepared);
        prepared = null;
        return rows;
    }

    /** Counts rows that a definition without positions has prepared. Only that of runs can have had a partition. */
    public Batch skipPositions(Batch rows) {
        Keys partitions = positions.isEmpty() || plan.partitionBy.isEmpty()
                ? null
                : (Keys) rows.column(plan.operator.keys().slot());
        positions.forEach(state -> state.skip(partitions, rows.size()));
        return rows;
    }

    /** @throws AggkitException if the message so far has rows, but none with a column that {@code by} reads */
    public void requireKey() {
        if (lacksKey && !hasKey) {
            throw Names.unknownColumn(
                    ((Input.Field) plan.projection.inputs().get(keySlots.get(0))).name(), columnsSeen);
        }
    }

    /** Takes in positions as format 1 wrote them. */
    public void read(Decoder in) {
        positions.forEach(state -> state.read(in));
    }
}
