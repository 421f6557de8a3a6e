package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.identity.Provenance;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.processor.idempotent.IdempotentConsumer;
import org.jspecify.annotations.Nullable;

/** What the steps that are no fan-outs do to a lineage. Each gives what is to be done when the exchange leaves, if anything. */
final class SingleSteps {
    private SingleSteps() {}

    /** For a step that may copy the exchange: lays a changed lineage until the step ends. */
    private static @Nullable Runnable whileCopying(Exchange exchange, Consumer<Lineage> change) {
        Lineage lineage = Lineage.current(exchange);
        if (lineage == null) {
            return null;
        }
        lineage.input.beforeCopy(exchange.getMessage(), lineage.id.given());
        lineage.lay(exchange, change);
        return () -> lineage.restoreOn(exchange);
    }

    /** A step that sends a copy: a wire tap, an enricher, a queue. Only a queue is sure to lead to a route. */
    static @Nullable Runnable handOver(Exchange exchange, String target, boolean stamps) {
        return whileCopying(exchange, next -> {
            Lineage.Handover handover = next.handover(target, next.counters.next(target), stamps);
            next.handover = handover;
            next.id = stamps ? next.id.stamp(exchange.getMessage(), handover.suffix()) : next.id;
        });
    }

    /**
     * A step that sends the exchange itself. From the second time on, the header tells the sends apart.
     *
     * @param mayCopy whether the endpoint may turn out to be a queue
     */
    static @Nullable Runnable send(Exchange exchange, String target, boolean mayCopy) {
        Lineage lineage = Lineage.current(exchange);
        if (lineage == null) {
            return null;
        }
        long number = lineage.counters.next(target);
        if (!mayCopy
                && (lineage.id.stamped() == null
                        || (number == 0 && lineage.id.owed().isEmpty()))) {
            return null;
        }
        long send = Digests.mix(Digests.of(target), number);
        lineage.lay(exchange, next -> {
            next.id = next.id.stamp(exchange.getMessage(), number == 0 ? "" : Lineage.suffix("s", send));
            next.handover = mayCopy
                    ? new Lineage.Handover(
                            lineage.way.after(PlaceInInput.Turn.HANDOVER, send), Lineage.suffix("h", send), false)
                    : null;
        });
        return () -> lineage.restoreOn(exchange);
    }

    /** A routing slip sends the exchange itself to its first endpoint, and a copy to each later one. */
    static @Nullable Runnable slip(Exchange exchange) {
        return whileCopying(exchange, next -> next.owner = null);
    }

    /** A failover repeats its work on a copy for each attempt, as an error handler would. */
    static @Nullable Runnable failOver(Exchange exchange) {
        return whileCopying(exchange, next -> next.beforeAttempts = next.counters.state());
    }

    static void beginAttempt(Exchange copy) {
        Lineage lineage = Lineage.on(copy);
        if (lineage != null && lineage.beforeAttempts != null) {
            lineage.counters.rewind(lineage.beforeAttempts);
            lineage.lay(copy, next -> {
                next.owner = copy;
                next.commits = null;
            });
        }
    }

    /** A step that may run or skip its block when the input comes again. */
    static @Nullable Runnable block(Exchange exchange, Supplier<StepEffects> reach) {
        Lineage lineage = Lineage.on(exchange) == null ? null : Lineage.current(exchange);
        Set<String> targets = lineage == null ? Set.of() : reach.get().counters;
        if (lineage == null || targets.isEmpty()) {
            return null;
        }
        SendCounters.State before = lineage.counters.beginBlock();
        return () -> lineage.counters.endBlock(before, targets);
    }

    /** The rows that an idempotent consumer has let through will not come again, so none can stand for an equal one. */
    static @Nullable Runnable idempotent(Exchange exchange, IdempotentConsumer step) {
        Lineage lineage = Lineage.current(exchange);
        if (lineage == null) {
            return null;
        }
        // Not by its first send, which may be skipped.
        lineage.input.tag(exchange.getMessage(), lineage.id.given());
        long site = Digests.mix(lineage.way.shape(), lineage.counters.next(Lineage.IDEMPOTENT_BLOCKS));
        long key = lineage.way.row() == Provenance.NO_ROW ? 0 : keyOf(exchange, step);
        lineage.lay(exchange, next -> {
            next.scope = Digests.mix(Digests.mix(lineage.scope, site), key);
            next.mayBeSkipped |= key != 0;
        });
        return () -> lineage.restoreOn(exchange);
    }

    private static long keyOf(Exchange exchange, IdempotentConsumer step) {
        try {
            return Digests.of(String.valueOf(step.getMessageIdExpression().evaluate(exchange, String.class)));
        } catch (RuntimeException e) {
            // The step itself fails on it, and tells the error handler.
            return 0;
        }
    }

    /** A step after which, or inside which, something may acknowledge the row. Its sends wait for their commits. */
    static @Nullable Runnable beforeAcknowledging(Exchange exchange, BooleanSupplier applies) {
        Lineage lineage = Lineage.on(exchange);
        SharedCommits commits = lineage == null ? null : lineage.commits;
        if (lineage == null || commits == null || !applies.getAsBoolean()) {
            return null;
        }
        lineage.lay(exchange, next -> next.commits = null);
        return () -> {
            Lineage later = Lineage.on(exchange);
            if (later != null && later.counters.equals(lineage.counters)) {
                later.lay(exchange, next -> next.commits = commits);
            }
        };
    }

    /** The same input may poll another message when it comes again. */
    static @Nullable Runnable poll(Exchange exchange) {
        Lineage lineage = Lineage.current(exchange);
        return lineage == null
                ? null
                : () -> {
                    lineage.layOn(exchange);
                    Lineage.beginMixed(exchange);
                };
    }
}
