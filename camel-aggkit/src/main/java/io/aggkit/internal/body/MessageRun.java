package io.aggkit.internal.body;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.RowBuffer;
import io.aggkit.internal.result.ResultRows;
import io.aggkit.internal.stage.Run;
import io.aggkit.internal.value.ResultHints;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** A run over messages that come one at a time. It copies the values of plain rows into a batch, and works on that when it is full. */
public final class MessageRun {
    private final Pipeline pipeline;
    private final BodyReader bodies;
    private final Run run;
    private final boolean gathers;

    /** The result rows that were finished before the end. */
    private final ResultRows early;

    private @Nullable RowBuffer waiting;
    private @Nullable ResultHints reading;

    MessageRun(Pipeline pipeline, BodyReader bodies, Run run, ResultRows early) {

        this.pipeline = pipeline;
        this.bodies = bodies;
        this.run = run;
        this.early = early;
        this.gathers = pipeline.readsOnlyValues();
    }

    /** A bad value in a plain row fails a later call, with its own row's number. */
    public void add(Body message) {
        if (gathers && RowBuffer.canRead(message) && (waiting != null || run.hasAllColumns())) {
            gather(message);
        } else {
            flush();
            pipeline.add(message, run);
            collect();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void gather(Body message) {
        RowBuffer rows = waiting;
        if (rows == null || message.reading() != reading) {
            flush();
            reading = message.reading();
            rows = new RowBuffer(bodies.projectionOfRow(message));
            waiting = rows;
        }
        boolean isSettled = true;
        for (int slot = 0; slot < rows.width(); slot++) {
            isSettled &= cannotChange(rows.read(slot, message));
        }
        rows.keep();
        if (rows.size() == Scan.BATCH_ROWS || !isSettled) {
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
        if (waiting != null && waiting.size() > 0) {
            Batch rows = waiting.toBatch(run.rows());
            waiting.clear();
            run.add(rows);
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
