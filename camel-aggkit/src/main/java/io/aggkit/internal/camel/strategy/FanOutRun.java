package io.aggkit.internal.camel.strategy;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.message.MessageBodies;
import io.aggkit.internal.stage.Run;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** The rows of one split, multicast or recipient list on their way into a run. Camel adds one at a time. */
final class FanOutRun {
    private final Pipeline pipeline;
    private final Set<String> filterProperties;
    private final Run run;
    private final Map<Long, Exchange> early = new HashMap<>();

    /** Rows of which only the order is known, not whether one is still to come between them. */
    private final Map<Long, Exchange> unnumbered = new TreeMap<>();

    private long taken;
    private @Nullable Exception failure;

    FanOutRun(Pipeline pipeline, Set<String> filterProperties) {
        this.pipeline = pipeline;
        this.filterProperties = filterProperties;
        this.run = pipeline.plan().start();
    }

    void add(Exchange row, Exchange input) {
        RowIndex.Note note = RowIndex.of(row, input);
        if (note != null && (note.index() != taken || !note.isDense())) {
            (note.isDense() ? early : unnumbered).put(note.index(), row);
            return;
        }
        for (Exchange next = row; next != null; next = early.isEmpty() ? null : early.remove(taken)) {
            taken++;
            take(next);
        }
    }

    /** After a failure the other rows still go through the route, as they do with any strategy. */
    private void take(Exchange row) {
        if (failure == null) {
            failure = failureOf(row);
        }
        if (failure == null && !isLeftOut(row)) {
            try {
                pipeline.read(MessageBodies.ofMessage(row, pipeline, null, null), run.rows(), run::add);
            } catch (RuntimeException e) {
                failure = e;
            }
        }
    }

    /** A row whose failure an error handler has dealt with is still missing from the result. */
    static @Nullable Exception failureOf(Exchange row) {
        if (row.getException() != null) {
            return row.getException();
        }
        boolean handled = Boolean.TRUE.equals(row.getExchangeExtension().getErrorHandlerHandled());
        if (handled || row.isRollbackOnly() || row.isRollbackOnlyLast()) {
            Throwable cause = row.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, Throwable.class);
            return new AggkitException(
                    "A row failed, so there is no result: " + (cause == null ? "it was rolled back" : cause), cause);
        }
        return null;
    }

    private boolean isLeftOut(Exchange row) {
        for (String property : filterProperties) {
            if (Boolean.FALSE.equals(row.getProperty(property))) {
                return true;
            }
        }
        return row.isRouteStop();
    }

    Object finish() throws Exception {
        unnumbered.values().forEach(this::take);
        if (failure != null) {
            throw failure;
        }
        if (!early.isEmpty()) {
            throw new AggkitException("Row " + (taken + 1) + " did not arrive, or has lost its exchange properties");
        }
        return pipeline.result(run);
    }
}
