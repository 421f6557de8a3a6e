package io.aggkit.lineage;

import io.aggkit.identity.InputRows;
import io.aggkit.value.Digests;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * The way that an exchange has come from its consumer, which gives each send an identity of its own that is the same
 * when the input comes again. {@link Markers} lay it, where no step can see or remove it.
 *
 * <p>A trail does not change once it is laid; its counters do. Copies of an exchange share them until they get a trail of
 * their own. So two sends never get the same numbers, even where a step that copies exchanges has no marker.
 */
final class Trail implements SafeCopyProperty {
    private static final String PROPERTY = "CamelAggkitTrail";
    static final String FAN_OUTS = "fan-outs";
    static final String IDEMPOTENT_BLOCKS = "idempotent blocks";

    ConsumedInput input;
    /** Null where every exchange that goes on counts as a copy. */
    @Nullable
    Exchange owner;

    Way way = Way.START;
    Counters counters = new Counters();
    MessageId id = MessageId.NONE;
    /** See {@link Provenance.Copy#scope}. */
    long scope;
    /** Whether the input can succeed, or be done, without the sends of this copy. */
    boolean mayBeSkipped;
    /** A hash of the body with which the innermost row of a file began. */
    long rowContent;

    /** Where each attempt of the failover that is under way begins. */
    Counters.@Nullable State beforeAttempts;
    /** Null where a send has to wait for its own commit. */
    @Nullable
    SharedCommits commits;
    /** What a copy that is made now is known by. */
    @Nullable
    Handover handover;
    /** A step that has failed on a copy, which an error handler may repeat where no marker sees it, as in a routing slip. */
    @Nullable
    Retry retry;
    /** The innermost fan-out that is under way. */
    @Nullable
    FanOut fanOut;

    record Retry(Exchange copy, String target, long number) {}

    /** @param isStamped whether the header has its suffix already */
    record Handover(Way way, String suffix, boolean isStamped) {}

    /** @param before the trail of the exchange that fans out */
    record FanOut(
            Object host,
            long number,
            Trail before,
            @Nullable FormatOneTrail formatOne,
            @Nullable SharedCommits commits,
            AtomicInteger branches) {}

    private Trail(ConsumedInput input, @Nullable Exchange owner) {
        this.input = input;
        this.owner = owner;
    }

    static @Nullable Trail on(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, Trail.class);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    /** Lays a trail that differs from this one as the change says. */
    Trail lay(Exchange exchange, Consumer<Trail> change) {
        Trail next = new Trail(input, owner);
        next.way = way;
        next.counters = counters;
        next.id = id;
        next.scope = scope;
        next.mayBeSkipped = mayBeSkipped;
        next.rowContent = rowContent;
        next.commits = commits;
        next.handover = handover;
        next.fanOut = fanOut;
        change.accept(next);
        return next.layOn(exchange);
    }

    Trail layOn(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, this);
        return this;
    }

    /** Gives the exchange this trail and its header back, which a step has left with those of a copy. */
    void restoreOn(Exchange exchange) {
        Trail later = on(exchange);
        id.restore(exchange.getMessage(), later == null ? MessageId.NONE : later.id);
        layOn(exchange);
    }

    /** Begins the trail of an exchange that has none. */
    static Trail begin(Exchange exchange, long reader, boolean isExpected) {
        Message message = exchange.getMessage();
        if (exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) != null
                || exchange.getProperty(ExchangePropertyKey.MULTICAST_INDEX) != null
                || exchange.getProperty(ExchangePropertyKey.AGGREGATED_SIZE) != null) {
            return beginMixed(exchange);
        }
        return ofConsumed(exchange, exchange, reader, isExpected, FileAttempt.of(message, reader))
                .layOn(exchange);
    }

    private static Trail ofConsumed(
            Exchange consumed, Exchange owner, long reader, boolean isExpected, @Nullable FileAttempt file) {
        MergedRow merged = MergedRow.on(consumed);
        Trail trail = new Trail(
                new ConsumedInput(
                        consumed.getFromEndpoint(),
                        NaturalIdentity.ofConsumed(consumed, file),
                        file,
                        reader,
                        isExpected,
                        merged == null ? new InputRows() : merged.input()),
                owner);
        trail.scope = merged == null ? 0 : merged.content();
        trail.id = MessageId.given(MessageId.in(consumed.getMessage()));
        if (reader != 0) {
            // The readers of one message are its copies.
            trail.input.tag(consumed.getMessage(), trail.id.given());
        }
        return trail;
    }

    /** Begins anew, since the content is no longer that of one input, whatever headers it has inherited. */
    static Trail beginMixed(Exchange exchange) {
        Trail earlier = on(exchange);
        Endpoint from = earlier == null ? exchange.getFromEndpoint() : earlier.input.from;
        Trail trail = new Trail(
                new ConsumedInput(from, null, null, 0, earlier == null || earlier.input.isExpected, new InputRows()),
                exchange);
        trail.id = MessageId.inherited(exchange.getMessage());
        FormatOneTrail.begin(exchange);
        return trail.layOn(exchange);
    }

    /** The trail of a record in a Kafka batch, which is itself however the batch is cut. It is not laid. */
    Trail ofRecord(Exchange record, Exchange carrier, Way outer) {
        Trail trail = ofConsumed(record, carrier, input.reader, input.isExpected, null);
        trail.way = outer;
        trail.scope = outer.hash();
        if (!outer.isStart()) {
            trail.input.tag(record.getMessage(), trail.id.given());
        }
        return trail;
    }

    /**
     * The trail of an exchange as it stands now. Null if it has none, and no header that would need one.
     */
    static @Nullable Trail current(Exchange exchange) {
        Trail trail = on(exchange);
        if (trail == null) {
            return MessageId.in(exchange.getMessage()) == null ? null : begin(exchange, 0, true);
        }
        Handover handover = trail.handover;
        if (handover != null) {
            trail = trail.isOwnedBy(exchange)
                    ? trail.lay(exchange, own -> own.handover = null)
                    : trail.takeOver(exchange, handover);
        }
        return trail.withHeaderOf(exchange);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isOwnedBy(Exchange exchange) {
        return owner == exchange;
    }

    /** Notices a header that a step has set. */
    private Trail withHeaderOf(Exchange exchange) {
        String header = MessageId.in(exchange.getMessage());
        if (header == null || header.equals(id.stamped())) {
            return this;
        }
        String owed = way.copies() == 0 ? "" : suffix("c", way.copies());
        return lay(exchange, next -> next.id = new MessageId(header, header, owed, !way.isStart(), header));
    }

    static String suffix(String kind, long number) {
        return "/" + kind + Long.toUnsignedString(number, Character.MAX_RADIX);
    }

    /** The trail of a copy that has come over a queue, a wire tap or the like, and so runs beside its original. */
    Trail takeOver(Exchange copy, Handover given) {
        return withHeaderOf(copy)
                .fork(copy, given.way, given.isStamped ? "" : given.suffix, next -> next.mayBeSkipped = true);
    }

    Trail fork(Exchange copy, Way further, String suffix, Consumer<Trail> change) {
        return lay(copy, next -> {
            next.owner = copy;
            next.way = further;
            next.counters = new Counters();
            next.id = id.stamp(copy.getMessage(), suffix);
            next.commits = null;
            next.handover = null;
            change.accept(next);
        });
    }

    /** Numbers what sets out for a target. A copy that comes again after a failure keeps its number. */
    @SuppressWarnings("ReferenceEquality")
    long next(Exchange exchange, String target) {
        Retry failed = retry;
        return failed != null && failed.copy == exchange && failed.target.equals(target)
                ? failed.number
                : counters.next(target);
    }

    /** Call it when what got this number is over. */
    void settle(Exchange exchange, String target, long number, boolean failed) {
        if (retry != null || (failed && !isOwnedBy(exchange))) {
            lay(exchange, next -> next.retry = failed ? new Retry(exchange, target, number) : null);
        }
    }

    Handover handover(String target, long count, boolean isStamped) {
        long number = Digests.mix(Digests.of(target), count);
        return new Handover(way.after(Way.Turn.HANDOVER, number), suffix("h", number), isStamped);
    }
}
