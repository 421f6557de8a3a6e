package io.aggkit.internal.camel.merge;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.camel.idempotent.IdempotentKeys;
import io.aggkit.internal.camel.message.Deliveries;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.camel.message.Rejections;
import io.aggkit.internal.camel.stream.EventMessages;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import io.aggkit.internal.camel.stream.TargetRecords;
import io.aggkit.internal.event.Bookmark;
import io.aggkit.internal.event.Causation;
import io.aggkit.internal.event.CopyIds;
import io.aggkit.internal.event.Event;
import io.aggkit.internal.event.NewEvent;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.Verdict;
import io.aggkit.internal.live.UnseenColumns;
import io.aggkit.internal.plan.RowExpression;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.value.Unavailable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.processor.PipelineHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one message of a merge through the route: the condition, the transform, and on to the target. */
final class MergeCopier extends ServiceSupport {
    private static final Logger LOG = LoggerFactory.getLogger(MergeCopier.class);

    final LongAdder copied = new LongAdder();
    final LongAdder duplicates = new LongAdder();
    final LongAdder dropped = new LongAdder();
    /** The sources that are trying a message again. */
    final Set<String> heldUp = ConcurrentHashMap.newKeySet();

    private final MergeDefinition merge;
    private final Consumer route;
    private final Endpoint target;
    private final ProducerTemplate sender;
    private final List<RowExpression> expressions;
    private final UnseenColumns unseen;
    private final @Nullable Processor transform;
    /** The ids that format 1 kept. On SQLite, holding it also keeps a second process from delivering the same messages. */
    private final @Nullable IdempotentKeys deliveredInFormatOne;

    private volatile boolean hasFormatOneIds;

    /** What the messages of one source have in common. */
    record From(CopyIds ids, @Nullable RowExpression messageId, TargetRecords records) {}

    /**
     * A message as its source gave it.
     *
     * @param row its place in a larger body, from 1; else 0
     * @param marked whether a position in its source tells that it was copied, so that its id need not be kept
     * @param event the event that it is, if it comes from a stream
     */
    record Original(
            From from,
            Provenance provenance,
            long row,
            boolean marked,
            @Nullable Event event,
            Processor fill) {}

    /** An event for the target, and what is kept of its message if it turns out to be a conflict. */
    record Copy(NewEvent event, MergeIdentity identity, RejectedRow.@Nullable Content content) {}

    MergeCopier(MergeEndpoint endpoint, Consumer route, Endpoint target) {
        CamelContext context = endpoint.getCamelContext();
        this.merge = endpoint.merge();
        this.route = route;
        this.target = target;
        this.sender = context.createProducerTemplate();
        this.transform = merge.transform() == null
                ? null
                : CamelContextAware.trySetCamelContext(merge.transform().get(), context);
        List<RowExpression> ids = endpoint.sources().stream()
                .map(source -> endpoint.parametersOf(source).messageId())
                .filter(Objects::nonNull)
                .toList();
        this.expressions =
                Stream.concat(Stream.ofNullable(merge.where()), ids.stream()).toList();
        this.unseen = new UnseenColumns(endpoint.name());
        boolean marksSuffice = ids.isEmpty() && endpoint.sources().stream().allMatch(StreamEndpoint.class::isInstance);
        this.deliveredInFormatOne = target instanceof StreamEndpoint || marksSuffice
                ? null
                : IdempotentKeys.open(context, new IdempotentKeys.Settings("merge." + endpoint.name(), Long.MAX_VALUE));
    }

    @Nullable
    StreamEndpoint targetStream() {
        return target instanceof StreamEndpoint stream ? stream : null;
    }

    List<String> unseenColumns() {
        return unseen.of(columnsNeverSeen());
    }

    private List<String> columnsNeverSeen() {
        return expressions.stream()
                .flatMap(expression -> expression.unseenColumns().stream())
                .distinct()
                .toList();
    }

    /**
     * Throws unless the message was dealt with, if only by the error handler.
     *
     * @param pending gets the copy if the target is a stream, for {@link #write}
     */
    void copy(Original original, List<Copy> pending) throws Exception {
        Exchange exchange = route.createExchange(false);
        List<Copy> made = new ArrayList<>(1);
        try {
            Processor step;
            try {
                original.fill.process(exchange);
                MergeIdentity identity = identityOf(original, exchange.getMessage());
                if (targetStream() == null && !isNew(original, identity, exchange.getMessage())) {
                    return;
                }
                exchange.getMessage()
                        .setHeader(AggkitHeaders.MESSAGE_ID, identity.copyId().toString());
                step = routed -> pass(routed, original, identity, made);
            } catch (StoreException e) {
                throw e;
            } catch (AggkitException e) {
                step = routed -> routed.setException(e);
            }
            exchange.getMessage().setHeader(AggkitHeaders.SOURCE, original.from.ids.source());
            exchange.setProperty(MergeEndpoint.COPY, step);
            Deliveries.send(route, exchange);
            pending.addAll(made);
            unseen.afterRows(this::columnsNeverSeen);
        } finally {
            route.releaseExchange(exchange, false);
        }
    }

    private MergeIdentity identityOf(Original original, Message message) {
        CopyIds ids = original.from.ids;
        RowExpression expression =
                original.from.messageId == null || RejectedRow.isSentAgain(new MessageEnvelope(message))
                        ? null
                        : original.from.messageId;
        String named = expression == null ? null : expression.text(rowFor(expression, message, original), original.row);
        if (expression != null && named != null) {
            return MergeIdentity.ofName(
                    ids, named, expression.readsColumns(), original.provenance, original.row, message);
        }
        return original.event != null
                ? MergeIdentity.ofEvent(ids, original.event)
                : MergeIdentity.ofOrigin(
                        ids, original.provenance, original.row, message, original.marked || targetStream() != null);
    }

    /** Deals with a repeat or a conflict. */
    private boolean isNew(Original original, MergeIdentity identity, Message message) {
        RowId row = identity.row();
        UUID old = identity.formatOneId();
        Verdict verdict = Verdict.NEW;
        if (!original.marked
                && old != null
                && hasFormatOneIds
                && Objects.requireNonNull(deliveredInFormatOne).contains(old.toString())) {
            verdict = Verdict.DUPLICATE;
        } else if (row != null) {
            verdict = original.from.records.seen.use(seen -> {
                Verdict judged = seen.judge(row);
                return judged == Verdict.CARRIED_OVER ? seen.admit(row) : judged;
            });
        }
        if (row != null && verdict == Verdict.CONFLICT) {
            original.from.records.rejected().keep(List.of(RejectedRow.conflict(row, Rejections.contentOf(message))));
        } else if (!verdict.counts()) {
            duplicates.increment();
        }
        return verdict.counts();
    }

    /** In text every column would be missing, and a condition would drop every message. */
    private static MessageEnvelope rowFor(RowExpression expression, Message message, Original original) {
        if (EventMessages.isUnparsed(message.getBody()) && expression.needsParsedBody()) {
            throw new AggkitException(
                    "where or messageId reads a column of a body that is text. Give the merge a format");
        }
        if (original.event == null || message.getBody() != null) {
            return new MessageEnvelope(message);
        }
        // An event without data is one that lacks columns.
        Message row = message.copy();
        row.setBody(Map.of());
        return new MessageEnvelope(row);
    }

    private void pass(Exchange exchange, Original original, MergeIdentity identity, List<Copy> made) throws Exception {
        RowId row = identity.row();
        RejectedRow.Content content =
                row != null && targetStream() != null ? Rejections.contentOf(exchange.getMessage()) : null;
        if (merge.where() != null
                && !merge.where().holds(rowFor(merge.where(), exchange.getMessage(), original), original.row)) {
            exchange.setRouteStop(true);
        } else if (transform != null) {
            transform.process(exchange);
        }
        if (!PipelineHelper.continueProcessing(exchange, "before the target", LOG)) {
            dropped.add(exchange.isRouteStop() && !exchange.isFailed() ? 1 : 0);
        } else if (target instanceof StreamEndpoint stream) {
            made.add(new Copy(
                    eventOf(exchange.getMessage(), original.event, identity.copyId(), stream), identity, content));
        } else {
            exchange.getMessage()
                    .setHeader(AggkitHeaders.MESSAGE_ID, identity.copyId().toString());
            sender.send(target, exchange);
            if (Thread.currentThread().isInterrupted()
                    && target.getEndpointBaseUri().startsWith("seda:")) {
                // Its producer stops waiting, and reports success.
                throw new Unavailable("The wait for " + target.getEndpointBaseUri() + " was interrupted", null);
            }
            if (!exchange.isFailed() && !exchange.isRollbackOnly() && !exchange.isRollbackOnlyLast()) {
                if (row != null) {
                    original.from.records.seen.use(seen -> seen.admit(row));
                }
                copied.increment();
            }
        }
    }

    private NewEvent eventOf(Message message, @Nullable Event cause, UUID id, StreamEndpoint stream)
            throws InvalidPayloadException {
        boolean untouched = cause != null && transform == null;
        String data = cause != null && untouched ? cause.data() : EventMessages.takeData(message);
        String metadata = cause != null && untouched ? cause.metadata() : EventMessages.metadata(message);

        return new NewEvent(
                id,
                stream.streamOf(message),
                stream.typeOf(message),
                data,
                cause == null ? metadata : Causation.by(cause).addTo(metadata),
                null);
    }

    /** Commits the pending copies to the target, which turns down those that it has. */
    void write(From from, List<Copy> pending, @Nullable Bookmark moved) {
        if (target instanceof StreamEndpoint stream && (moved != null || !pending.isEmpty())) {
            MergeWrite write = new MergeWrite(stream.store(), from.records, pending);
            copied.add(write.commit(moved));
            duplicates.add(write.duplicates());
        }
        pending.clear();
    }

    @Override
    protected void doStart() {
        ServiceHelper.startService(transform);
        if (deliveredInFormatOne != null) {
            hasFormatOneIds = !deliveredInFormatOne.isEmpty();
        }
    }

    @Override
    protected void doStop() {
        ServiceHelper.stopAndShutdownServices(sender, transform);
    }
}
