package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.identity.InputRows;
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
 * when the input comes again. {@link RouteHooks} lay it, where no step can see or remove it.
 *
 * <p>A lineage does not change once it is laid; its counters do. Copies of an exchange share them until they get a lineage of
 * their own. So two sends never get the same numbers, even where a step that copies exchanges has no hook.
 */
final class Lineage implements SafeCopyProperty {
    private static final String PROPERTY = "CamelAggkitLineage";
    static final String FAN_OUTS = "fan-outs";
    static final String IDEMPOTENT_BLOCKS = "idempotent blocks";

    ConsumedInput input;
    /** Null where every exchange that goes on counts as a copy. */
    @Nullable
    Exchange owner;

    PlaceInInput way = PlaceInInput.START;
    SendCounters counters = new SendCounters();
    MessageId id = MessageId.NONE;
    /** See {@link Provenance.Copy#scope}. */
    long scope;
    /** Whether the input can succeed, or be done, without the sends of this copy. */
    boolean mayBeSkipped;
    /** A hash of the body with which the innermost row of a file began. */
    long rowContent;

    /** Where each attempt of the failover that is under way begins. */
    SendCounters.@Nullable State beforeAttempts;
    /** Null where a send has to wait for its own commit. */
    @Nullable
    SharedCommits commits;
    /** What a copy that is made now is known by. */
    @Nullable
    Handover handover;
    /** A step that has failed on a copy, which an error handler may repeat where no hook sees it, as in a routing slip. */
    @Nullable
    Retry retry;
    /** The innermost fan-out that is under way. */
    @Nullable
    FanOut fanOut;

    record Retry(Exchange copy, String target, long number) {}

    /** @param isStamped whether the header has its suffix already */
    record Handover(PlaceInInput way, String suffix, boolean isStamped) {}

    /** @param before the lineage of the exchange that fans out */
    record FanOut(
            Object host,
            long number,
            Lineage before,
            @Nullable FormatOneLineage formatOne,
            @Nullable SharedCommits commits,
            AtomicInteger branches) {}

    private Lineage(ConsumedInput input, @Nullable Exchange owner) {
        this.input = input;
        this.owner = owner;
    }

    static @Nullable Lineage on(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, Lineage.class);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    /** Lays a lineage that differs from this one as the change says. */
    Lineage lay(Exchange exchange, Consumer<Lineage> change) {
        Lineage next = new Lineage(input, owner);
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

    Lineage layOn(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, this);
        return this;
    }

    /** Gives the exchange this lineage and its header back, which a step has left with those of a copy. */
    void restoreOn(Exchange exchange) {
        Lineage later = on(exchange);
        id.restore(exchange.getMessage(), later == null ? MessageId.NONE : later.id);
        layOn(exchange);
    }

    /** Begins the lineage of an exchange that has none. */
    static Lineage begin(Exchange exchange, long reader, boolean isExpected) {
        Message message = exchange.getMessage();
        if (exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) != null
                || exchange.getProperty(ExchangePropertyKey.MULTICAST_INDEX) != null
                || exchange.getProperty(ExchangePropertyKey.AGGREGATED_SIZE) != null) {
            return beginMixed(exchange);
        }
        return ofConsumed(exchange, exchange, reader, isExpected, FileAttempt.of(message, reader))
                .layOn(exchange);
    }

    private static Lineage ofConsumed(
            Exchange consumed, Exchange owner, long reader, boolean isExpected, @Nullable FileAttempt file) {
        MergedRow merged = MergedRow.on(consumed);
        Lineage lineage = new Lineage(
                new ConsumedInput(
                        consumed.getFromEndpoint(),
                        NaturalIdentity.ofConsumed(consumed, file),
                        file,
                        reader,
                        isExpected,
                        merged == null ? new InputRows() : merged.input()),
                owner);
        lineage.scope = merged == null ? 0 : merged.content();
        lineage.id = MessageId.given(MessageId.in(consumed.getMessage()));
        if (reader != 0) {
            // The readers of one message are its copies.
            lineage.input.tag(consumed.getMessage(), lineage.id.given());
        }
        return lineage;
    }

    /** Begins anew, since the content is no longer that of one input, whatever headers it has inherited. */
    static Lineage beginMixed(Exchange exchange) {
        Lineage earlier = on(exchange);
        Endpoint from = earlier == null ? exchange.getFromEndpoint() : earlier.input.from;
        Lineage lineage = new Lineage(
                new ConsumedInput(from, null, null, 0, earlier == null || earlier.input.isExpected, new InputRows()),
                exchange);
        lineage.id = MessageId.inherited(exchange.getMessage());
        FormatOneLineage.begin(exchange);
        return lineage.layOn(exchange);
    }

    /** The lineage of a record in a Kafka batch, which is itself however the batch is cut. It is not laid. */
    Lineage ofRecord(Exchange record, Exchange carrier, PlaceInInput outer) {
        Lineage lineage = ofConsumed(record, carrier, input.reader, input.isExpected, null);
        lineage.way = outer;
        lineage.scope = outer.hash();
        if (!outer.isStart()) {
            lineage.input.tag(record.getMessage(), lineage.id.given());
        }
        return lineage;
    }

    /**
     * The lineage of an exchange as it stands now. Null if it has none, and no header that would need one.
     */
    static @Nullable Lineage current(Exchange exchange) {
        Lineage lineage = on(exchange);
        if (lineage == null) {
            return MessageId.in(exchange.getMessage()) == null ? null : begin(exchange, 0, true);
        }
        Handover handover = lineage.handover;
        if (handover != null) {
            lineage = lineage.isOwnedBy(exchange)
                    ? lineage.lay(exchange, own -> own.handover = null)
                    : lineage.takeOver(exchange, handover);
        }
        return lineage.withHeaderOf(exchange);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isOwnedBy(Exchange exchange) {
        return owner == exchange;
    }

    /** Notices a header that a step has set. */
    private Lineage withHeaderOf(Exchange exchange) {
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

    /** The lineage of a copy that has come over a queue, a wire tap or the like, and so runs beside its original. */
    Lineage takeOver(Exchange copy, Handover given) {
        return withHeaderOf(copy)
                .fork(copy, given.way, given.isStamped ? "" : given.suffix, next -> next.mayBeSkipped = true);
    }

    Lineage fork(Exchange copy, PlaceInInput further, String suffix, Consumer<Lineage> change) {
        return lay(copy, next -> {
            next.owner = copy;
            next.way = further;
            next.counters = new SendCounters();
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
        return new Handover(way.after(PlaceInInput.Turn.HANDOVER, number), suffix("h", number), isStamped);
    }
}
