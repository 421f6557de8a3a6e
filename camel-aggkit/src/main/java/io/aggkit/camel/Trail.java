package io.aggkit.camel;

import io.aggkit.live.Provenance;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/**
 * The way that an exchange has come from its consumer, which gives each send a {@link Provenance} of its own that is
 * the same when the input comes again. {@link TrailMarkers} lays it.
 *
 * <p>Copies of an exchange share its trail, and a trail numbers all that sets out from it. So two sends never get the
 * same places, even where a step that copies exchanges has no marker.
 */
final class Trail {
    private static final String PROPERTY = "CamelAggkitTrail";

    /** In stored identities, these are followed by a depth and a number. The indexes of rows are never negative. */
    private static final long SEND = -1;

    private static final long FAN_OUT = -2;
    private static final long COPY = -3;
    private static final long ROW = -4;
    private static final long START = -5;

    private final @Nullable Trail parent;
    private final Exchange owner;
    private final long kind;
    private final long number;
    private final @Nullable Endpoint from;
    private @Nullable NaturalIdentity identity;
    /** The content is no longer that of one input, whatever headers it has inherited. */
    private boolean mixed;

    private @Nullable Object site;
    private @Nullable SharedCommits commits;
    private boolean last = true;
    private @Nullable Counter counters;

    /** Numbers what sets out for one target. An attempt that failed keeps its number for its redelivery. */
    private static final class Counter {
        final Object target;
        final @Nullable Counter next;
        long count;

        @Nullable
        Object failedSite;

        long failedNumber;

        Counter(Object target, @Nullable Counter next) {
            this.target = target;
            this.next = next;
        }
    }

    /** One attempt to send a message. */
    record Send(Provenance provenance, Trail trail, Object target, Object site, long number) {
        void failed() {
            trail.keepForRedelivery(target, site, number);
        }
    }

    private Trail(Exchange owner, @Nullable NaturalIdentity identity, boolean mixed) {
        this.parent = null;
        this.owner = owner;
        this.kind = START;
        this.number = 0;
        this.from = owner.getFromEndpoint();
        this.identity = identity;
        this.mixed = mixed;
    }

    private Trail(Trail parent, Exchange owner, long kind, long number) {
        this.parent = parent;
        this.owner = owner;
        this.kind = kind;
        this.number = number;
        this.from = parent.from;
        this.identity = parent.identity;
        this.mixed = parent.mixed;
    }

    static @Nullable Trail on(Exchange exchange) {
        return exchange.getProperty(PROPERTY) instanceof Trail trail ? trail : null;
    }

    /** The trail of an exchange, which begins here if it has none or has only inherited one from an aggregate. */
    private static Trail of(Exchange exchange) {
        Trail trail = on(exchange);
        boolean aggregated = exchange.getProperty(ExchangePropertyKey.AGGREGATED_SIZE) != null;
        if (trail != null && (trail.mixed || !aggregated)) {
            return trail;
        }
        boolean unmarkedRow = exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) != null
                || exchange.getProperty(ExchangePropertyKey.MULTICAST_INDEX) != null;
        return new Trail(exchange, null, aggregated || unmarkedRow).layOn(exchange);
    }

    private Trail layOn(Exchange exchange) {
        exchange.setProperty(PROPERTY, this);
        return this;
    }

    /**
     * Numbers a send.
     *
     * @param target equal for all sends whose identities are compared
     * @param site the step that sends
     * @param named whether the row is named by an expression, and so needs places even without a natural identity
     * @return null if the message has no identity
     */
    static @Nullable Send send(Exchange exchange, Object target, Object site, boolean named) {
        NaturalIdentity declared = NaturalIdentity.ofHeader(exchange.getMessage());
        if (declared == null && !named) {
            Trail trail = on(exchange);
            if (trail == null || trail.identity == null) {
                return null;
            }
        }
        Trail trail = of(exchange);
        long number = trail.next(target, site, exchange);
        NaturalIdentity identity = trail.mixed ? null : declared != null ? declared : trail.identity;
        List<Long> places = new Trail(trail, exchange, SEND, number).places();
        return new Send(provenance(identity, places), trail, target, site, number);
    }

    /** The provenance of a message inside a batch. Only a record that comes straight from Kafka has its own. */
    static Provenance ofBatchMember(Message message) {
        return provenance(identityOfRecord(message.getExchange()), List.of());
    }

    private static @Nullable NaturalIdentity identityOfRecord(@Nullable Object row) {
        return row instanceof Exchange record && NaturalIdentity.isKafka(record.getFromEndpoint()) && on(record) == null
                ? NaturalIdentity.ofConsumed(record)
                : null;
    }

    private static Provenance provenance(@Nullable NaturalIdentity identity, List<Long> places) {
        return identity == null
                ? new Provenance(null, 0, places)
                : new Provenance(identity.source(), identity.position(), places);
    }

    /** The indexes of rows come last, since neighbours in the last place are stored together. */
    private List<Long> places() {
        List<Long> places = new ArrayList<>();
        long depth = 0;
        int marks = 0;
        for (Trail step = this; step != null; step = step.parent, depth++) {
            if (step.kind == ROW) {
                places.add(marks, step.number);
            } else if (step.number != 0) {
                places.addAll(marks, List.of(step.kind, depth, step.number));
                marks += 3;
            }
        }
        return places;
    }

    /** A copy that has come over seda, a wire tap or the like runs beside its original, so it counts by itself. */
    static void enterRoute(Exchange exchange, String routeUri) {
        Trail trail = on(exchange);
        if (trail == null) {
            NaturalIdentity identity = NaturalIdentity.ofConsumed(exchange);
            if (identity != null && exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) == null) {
                new Trail(exchange, identity, false).layOn(exchange);
            }
        } else if (!trail.owner.equals(exchange)) {
            long count = trail.next(routeUri, routeUri, exchange) + 1;
            new Trail(trail, exchange, COPY, ((long) routeUri.hashCode() << Integer.SIZE) + count).layOn(exchange);
        }
    }

    static void mix(Exchange exchange) {
        new Trail(exchange, null, true).layOn(exchange);
    }

    /** @param shares whether the rows run one after another, and so may share commits */
    static Trail beginFanOut(Exchange input, Object site, boolean shares) {
        Trail trail = of(input);
        Trail fan = new Trail(trail, input, FAN_OUT, trail.next(FAN_OUT, site, input));
        fan.site = site;
        if (shares) {
            SharedCommits outer = trail.commitsFor(input);
            fan.commits = outer != null ? outer : new SharedCommits(fan);
            fan.last = outer == null || trail.last;
        }
        return fan.layOn(input);
    }

    static void beginRow(Exchange row, Object site, int index) {
        Trail fan = on(row);
        if (fan == null || !site.equals(fan.site)) {
            // The marker was added while this split was under way.
            mix(row);
            return;
        }
        // Batches are cut differently on redelivery, and each record can be acknowledged by itself.
        NaturalIdentity record = identityOfRecord(row.getMessage().getBody());
        Trail trail = record == null ? new Trail(fan, row, ROW, index) : new Trail(fan, row, START, 0);
        if (record == null) {
            trail.commits = fan.commits;
            trail.last = fan.last && Boolean.TRUE.equals(row.getProperty(ExchangePropertyKey.SPLIT_COMPLETE));
        } else {
            trail.identity = record;
            trail.mixed = false;
        }
        trail.layOn(row);
    }

    /** Gives the input its own trail back, which a strategy may have replaced by that of a row. */
    static void endFanOut(Exchange input, Object site, Trail fan) {
        Trail own = Objects.requireNonNull(fan.parent).layOn(input);
        if (fan.commits != null) {
            fan.commits.end(fan, input);
        }
        if (input.isFailed()) {
            own.keepForRedelivery(FAN_OUT, site, fan.number);
        }
    }

    /** The commits that this exchange may share, or null if it has to wait for its own. */
    @Nullable
    SharedCommits commitsFor(Exchange exchange) {
        return commits != null && owner.equals(exchange) && commits.isOpenToThisThread() ? commits : null;
    }

    boolean isLastRow() {
        return last;
    }

    /** The endpoint that consumed the outermost input. */
    @Nullable
    Endpoint from() {
        return from;
    }

    private synchronized long next(Object target, Object by, Exchange exchange) {
        Counter counter = counter(target);
        boolean again = by.equals(counter.failedSite)
                && Boolean.TRUE.equals(exchange.getMessage().getHeader(Exchange.REDELIVERED));
        counter.failedSite = null;
        return again ? counter.failedNumber : counter.count++;
    }

    private synchronized void keepForRedelivery(Object target, Object by, long failed) {
        Counter counter = counter(target);
        counter.failedSite = by;
        counter.failedNumber = failed;
    }

    private Counter counter(Object target) {
        for (Counter counter = counters; counter != null; counter = counter.next) {
            if (counter.target.equals(target)) {
                return counter;
            }
        }
        counters = new Counter(target, counters);
        return counters;
    }
}
