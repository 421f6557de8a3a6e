package io.aggkit.internal.camel.strategy;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.body.MessageRun;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.message.MessageBodies;
import io.aggkit.internal.camel.step.RejectsEndpoint;
import io.aggkit.internal.input.BadRow;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** The rows of one split, multicast or recipient list on their way into a run. Camel adds one at a time. */
final class FanOutRun {
    private final Pipeline pipeline;
    private final Set<String> filterProperties;
    private final MessageRun run;
    private final AtomicLong rejected = new AtomicLong();
    private final @Nullable Consumer<BadRow> rejects;
    private final Map<Long, Exchange> early = new HashMap<>();

    /** Rows of which only the order is known, not whether one is still to come between them. */
    private final Map<Long, Exchange> unnumbered = new TreeMap<>();

    private long taken;

    private @Nullable Exception failure;

    FanOutRun(Pipeline pipeline, Set<String> filterProperties, @Nullable RejectsEndpoint endpoint) {
        this.pipeline = pipeline;
        this.filterProperties = filterProperties;
        this.rejects = endpoint == null ? null : endpoint.counting(rejected);
        this.run = pipeline.start(rejects);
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
                run.add(MessageBodies.ofMessage(row, pipeline, null, null).rejectingTo(rejects));
            } catch (RuntimeException e) {
                failure = run.firstFault(e);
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

    /** Gives back what the run holds, since there is no result. */
    void abandon() {
        run.discard();
    }

    /** @param target gets the count of the bad rows */
    Object finish(Exchange target) throws Exception {
        unnumbered.values().forEach(this::take);
        if (failure == null && !early.isEmpty()) {
            failure =
                    new AggkitException("Row " + (taken + 1) + " did not arrive, or has lost its exchange properties");
        }
        if (failure != null) {
            abandon();
            throw failure;
        }
        Object result = run.finish();
        if (rejects != null) {
            target.getMessage().setHeader(AggkitHeaders.REJECTED, rejected.get());
        }
        return result;
    }
}
