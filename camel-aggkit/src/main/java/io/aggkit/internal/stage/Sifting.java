package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.input.BadRow;
import io.aggkit.internal.input.Projection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Arranges the stages between reading and operating so that bad rows are set aside. It serves one run.
 *
 * <p>Any {@link Stage.Stateless} takes part by reporting through {@link Batch#badValue} or {@link Batch#badRow}, on a
 * batch that it has selected from its input. It may be run again on the same rows. If it makes several rows of one, they
 * all go with a bad one.
 */
public final class Sifting {
    private final RowChecks checks;
    private final boolean mayWait;
    private final Consumer<BadRow> rejects;
    private boolean repeatsRows;

    /** @param mayWait false where a row is gone once the next is read, or may be long in coming */
    public Sifting(RowChecks checks, boolean mayWait, Consumer<BadRow> rejects) {
        this.checks = checks;
        this.mayWait = mayWait;
        this.rejects = rejects;
    }

    /** For stages without a sort. */
    public SiftingState start(List<Stage> intake, Projection projection, Consumer<InputBatch> next) {
        return new SiftingState(intake, projection, checks::inspect, mayWait && checks.ordersValues(), rejects, next);
    }

    List<Stage> arrange(List<Stage> intake) {
        for (int place = 0; place < intake.size(); place++) {
            if (intake.get(place) instanceof HoldingStage) {
                return around(intake.subList(0, place), intake.subList(place, intake.size()));
            }
        }
        return List.of(stage(intake, checks::inspect, checks.ordersValues(), rejects));
    }

    /**
     * Rows try the later stages before they are held, so that bad ones go in input order, and count in no window.
     *
     * @param held begins with a stage that holds the input
     */
    private List<Stage> around(List<Stage> before, List<Stage> held) {
        LagProbe lags = new LagProbe(held);
        List<Stage> all = new ArrayList<>();
        all.add(stage(
                before.isEmpty() ? List.<Stage>of((Stage.Stateless) batch -> batch) : before,
                passed -> rehearse(passed, held, lags),
                true,
                rejects));
        all.add(held.get(0));
        List<Stage> after = held.subList(1, held.size());
        List<Positions.Call> calls = LagProbe.callsOf(after);
        if (calls.isEmpty()
                || Positions.needWholeInput(calls)
                || after.stream().anyMatch(HoldingStage.class::isInstance)) {
            all.addAll(after);
        } else {
            Stage sorted = stage(after, checks::inspect, checks.ordersValues(), this::rejectSorted);
            all.add((run, next) -> {
                run.space().ledger().keepOriginals();
                return sorted.start(run, next);
            });
        }
        return all;
    }

    /** Positions and the results of windows are missing here. */
    private List<OneKind.Ordered> rehearse(Batch passed, List<Stage> held, LagProbe lags) {
        lags.check(passed);
        for (int row = 1; row < passed.size() && !repeatsRows; row++) {
            repeatsRows = passed.origin().row(row) == passed.origin().row(row - 1);
        }
        List<OneKind.Ordered> columns = new ArrayList<>();
        Batch rows = passed.forTrial();
        for (Stage stage : held) {
            Batch own = rows;
            if (stage instanceof HoldingStage holding) {
                holding.rehearse(own, (ranks, name) -> columns.add(new OneKind.Ordered(own, ranks, name)));
            } else if (stage instanceof PositionStage counting) {
                counting.rehearse(own);
            } else {
                rows = ((Stage.Stateless) stage).rehearse(own);
            }
        }
        columns.addAll(checks.inspect(rows));
        return columns;
    }

    private void rejectSorted(BadRow row) {
        if (repeatsRows) {
            // The sort has scattered the rows that were made of it, and some may have counted.
            throw new AggkitException(row.problem());
        }
        rejects.accept(row);
    }

    private Stage stage(
            List<Stage> stages,
            Function<Batch, List<OneKind.Ordered>> inspection,
            boolean orders,
            Consumer<BadRow> sink) {
        return (run, next) -> new SiftingState(
                stages,
                run.projection(),
                inspection,
                mayWait && orders,
                sink,
                slice -> next.accept(Objects.requireNonNull(slice.prepared())));
    }
}
