package io.aggkit.lineage;

import io.aggkit.identity.Provenance;
import io.aggkit.value.Digests;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.processor.idempotent.IdempotentConsumer;
import org.jspecify.annotations.Nullable;

/** What the steps that are no fan-outs do to a trail. Each gives what is to be done when the exchange leaves, if anything. */
final class Steps {
    private Steps() {}

    /** A step that sends a copy: a wire tap, an enricher, a queue. Only a queue is sure to lead to a route. */
    static @Nullable Runnable handOver(Exchange exchange, String target, boolean stamps) {
        Trail trail = Trail.current(exchange);
        if (trail == null) {
            return null;
        }
        trail.input.beforeCopy(exchange.getMessage(), trail.id.given());
        Trail.Handover handover = trail.handover(target, trail.counters.next(target), stamps);
        trail.lay(exchange, next -> {
            next.handover = handover;
            next.id = stamps ? next.id.stamp(exchange.getMessage(), handover.suffix()) : next.id;
        });
        return () -> trail.restoreOn(exchange);
    }

    /**
     * A step that sends the exchange itself. From the second time on, the header tells the sends apart.
     *
     * @param mayCopy whether the endpoint may turn out to be a queue
     */
    static @Nullable Runnable send(Exchange exchange, String target, boolean mayCopy) {
        Trail trail = Trail.current(exchange);
        if (trail == null) {
            return null;
        }
        long number = trail.counters.next(target);
        if (!mayCopy
                && (trail.id.stamped() == null
                        || (number == 0 && trail.id.owed().isEmpty()))) {
            return null;
        }
        long send = Digests.mix(Digests.of(target), number);
        trail.lay(exchange, next -> {
            next.id = next.id.stamp(exchange.getMessage(), number == 0 ? "" : Trail.suffix("s", send));
            next.handover = mayCopy
                    ? new Trail.Handover(trail.way.after(Way.Turn.HANDOVER, send), Trail.suffix("h", send), false)
                    : null;
        });
        return () -> trail.restoreOn(exchange);
    }

    /** A routing slip sends the exchange itself to its first endpoint, and a copy to each later one. */
    static @Nullable Runnable slip(Exchange exchange) {
        Trail trail = Trail.current(exchange);
        if (trail == null) {
            return null;
        }
        trail.input.beforeCopy(exchange.getMessage(), trail.id.given());
        trail.lay(exchange, next -> next.owner = null);
        return () -> trail.restoreOn(exchange);
    }

    /** A failover repeats its work on a copy for each attempt, as an error handler would. */
    static @Nullable Runnable failOver(Exchange exchange) {
        Trail trail = Trail.current(exchange);
        if (trail == null) {
            return null;
        }
        trail.input.beforeCopy(exchange.getMessage(), trail.id.given());
        trail.lay(exchange, next -> next.beforeAttempts = trail.counters.state());
        return () -> trail.restoreOn(exchange);
    }

    static void beginAttempt(Exchange copy) {
        Trail trail = Trail.on(copy);
        if (trail != null && trail.beforeAttempts != null) {
            trail.counters.rewind(trail.beforeAttempts);
            trail.lay(copy, next -> {
                next.owner = copy;
                next.commits = null;
            });
        }
    }

    /** A step that may run or skip its block when the input comes again. */
    static @Nullable Runnable block(Exchange exchange, Supplier<Reach> reach) {
        Trail trail = Trail.on(exchange) == null ? null : Trail.current(exchange);
        Set<String> targets = trail == null ? Set.of() : reach.get().counters;
        if (trail == null || targets.isEmpty()) {
            return null;
        }
        Counters.State before = trail.counters.beginBlock();
        return () -> trail.counters.endBlock(before, targets);
    }

    /** The rows that an idempotent consumer has let through will not come again, so none can stand for an equal one. */
    static @Nullable Runnable idempotent(Exchange exchange, IdempotentConsumer step) {
        Trail trail = Trail.current(exchange);
        if (trail == null) {
            return null;
        }
        // Not by its first send, which may be skipped.
        trail.input.tag(exchange.getMessage(), trail.id.given());
        long site = Digests.mix(trail.way.shape(), trail.counters.next(Trail.IDEMPOTENT_BLOCKS));
        long key = trail.way.row() == Provenance.NO_ROW ? 0 : keyOf(exchange, step);
        trail.lay(exchange, next -> {
            next.scope = Digests.mix(Digests.mix(trail.scope, site), key);
            next.mayBeSkipped |= key != 0;
        });
        return () -> trail.restoreOn(exchange);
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
        Trail trail = Trail.on(exchange);
        SharedCommits commits = trail == null ? null : trail.commits;
        if (trail == null || commits == null || !applies.getAsBoolean()) {
            return null;
        }
        trail.lay(exchange, next -> next.commits = null);
        return () -> {
            Trail later = Trail.on(exchange);
            if (later != null && later.counters.equals(trail.counters)) {
                later.lay(exchange, next -> next.commits = commits);
            }
        };
    }

    /** The same input may poll another message when it comes again. */
    static @Nullable Runnable poll(Exchange exchange) {
        Trail trail = Trail.current(exchange);
        return trail == null
                ? null
                : () -> {
                    trail.layOn(exchange);
                    Trail.beginMixed(exchange);
                };
    }
}
