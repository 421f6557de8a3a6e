package io.aggkit.internal.body;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.FieldReader;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.result.ResultRows;
import io.aggkit.internal.stage.Run;
import io.aggkit.internal.value.ResultHints;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A run over messages that come one at a time. It copies the values of plain rows into a batch, and works on that when it is full. */
public final class MessageRun {
    private final Pipeline pipeline;
    private final BodyReader bodies;
    private final Run run;
    private final List<Input> inputs;
    private final boolean gathers;

    /** The result rows that were finished before the end. */
    private final ResultRows early;

    private @Nullable Projection projection;
    private @Nullable ResultHints reading;
    private final @Nullable FieldReader[] readers;

    /** By slot, the values of the rows that wait. */
    private final List<List<@Nullable Object>> values = new ArrayList<>();

    private int size;

    MessageRun(Pipeline pipeline, BodyReader bodies, Run run, ResultRows early) {
        Plan plan = pipeline.plan();
        this.pipeline = pipeline;
        this.bodies = bodies;
        this.run = run;
        this.early = early;
        this.inputs = plan.projection().inputs();
        this.gathers = pipeline.readsOnlyValues();
        this.readers = new FieldReader[inputs.size()];
        inputs.forEach(input -> values.add(new ArrayList<>()));
    }

    /** A bad value in a plain row fails a later call, with its own row's number. */
    public void add(Body message) {
        if (gathers
                && (Shape.isUsualMap(message.body()) || message.body() instanceof Record)
                && (projection != null || run.hasAllColumns())) {
            gather(message);
        } else {
            flush();
            pipeline.add(message, run);
            collect();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void gather(Body message) {
        if (projection == null || message.reading() != reading) {
            flush();
            reading = message.reading();
            projection = bodies.projectionOfRow(message);
            for (int slot = 0; slot < readers.length; slot++) {
                readers[slot] = inputs.get(slot) instanceof Input.Field field
                        ? new FieldReader(field, projection.conventions(), new BatchFindings(0))
                        : null;
            }
        }
        boolean isSettled = true;

        for (int slot = 0; slot < readers.length; slot++) {
            FieldReader reader = readers[slot];
            Object value = reader != null
                    ? reader.valueOf(message.body())
                    : inputs.get(slot) instanceof Input.Header header
                            ? projection.conventions().clean(message.envelope().header(header.name()))
                            : null;
            values.get(slot).add(value);
            isSettled &= cannotChange(value);
        }
        if (++size == Scan.BATCH_ROWS || !isSettled) {
            flush();
        }
    }

    private static boolean cannotChange(@Nullable Object value) {
        return value == null
                || value instanceof String
                || value instanceof Long
                || value instanceof Integer
                || value instanceof BigDecimal
                || value instanceof Double
                || value instanceof Boolean
                || value instanceof Enum
                || value instanceof Temporal;
    }

    private void flush() {
        int rows = size;
        if (rows > 0) {
            size = 0;
            Column[] columns = new Column[inputs.size()];
            Arrays.setAll(columns, slot -> ObjectColumn.of(values.get(slot).toArray()));
            values.forEach(List::clear);
            run.add(new Batch(
                    rows,
                    columns,
                    Origin.after(run.rows()),
                    Objects.requireNonNull(projection).conventions(),
                    new BatchFindings(columns.length)));
            collect();
        }
    }

    private void collect() {
        run.passFinished(false);
        for (Column rows = run.pollFinished(); rows != null; rows = run.pollFinished()) {
            early.add(rows);
        }
    }

    /** Ends the run, and gives its result as {@link Pipeline#process} does. */
    public Object finish() {
        try {
            flush();
        } catch (RuntimeException e) {
            RuntimeException first = firstFault(e);
            discard();
            throw first;
        }
        return pipeline.result(run, early);
    }

    /** The fault to report in place of one that has just shown: that of an earlier row, if there is one. */
    public RuntimeException firstFault(RuntimeException latest) {
        return run.firstFault(latest);
    }

    /** Ends a run that has no result. */
    public void discard() {
        run.space().discard();
    }
}
