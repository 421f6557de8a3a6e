package io.aggkit.camel;

import io.aggkit.operator.RowExpression;
import io.aggkit.store.StoreException;
import io.aggkit.stream.Bookmark;
import io.aggkit.stream.Causation;
import io.aggkit.stream.CopyIds;
import io.aggkit.stream.Event;
import io.aggkit.stream.NewEvent;
import io.aggkit.value.AggkitException;
import java.io.InputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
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

    private final Merge merge;
    private final Consumer route;
    private final Endpoint target;
    private final ProducerTemplate sender;
    private final @Nullable TransformOrDrop transform;
    private final @Nullable SnapshotIdempotentRepository delivered;

    /**
     * A message as its source gave it.
     *
     * @param naturalId its id if there is no {@code messageId}
     * @param place where it stands in a larger message
     * @param marked whether a position in its source tells that it was copied, so that its id need not be kept
     * @param event the event that it is, if it comes from a stream
     */
    record Original(
            CopyIds ids,
            @Nullable UUID naturalId,
            String place,
            boolean marked,
            @Nullable Event event,
            Processor fill) {}

    MergeCopier(MergeEndpoint endpoint, Consumer route, Endpoint target) {
        CamelContext context = endpoint.getCamelContext();
        this.merge = endpoint.merge();
        this.route = route;
        this.target = target;
        this.sender = context.createProducerTemplate();
        this.transform = merge.transform == null ? null : transformOf(merge.transform, context);
        boolean marksSuffice =
                merge.messageId == null && endpoint.sources().stream().allMatch(StreamEndpoint.class::isInstance);
        this.delivered = target instanceof StreamEndpoint || marksSuffice ? null : repositoryOf(endpoint);
    }

    private static TransformOrDrop transformOf(Object given, CamelContext context) {
        TransformOrDrop made = new TransformOrDrop();
        made.setTransform(given);
        made.setCamelContext(context);
        return made;
    }

    private static SnapshotIdempotentRepository repositoryOf(MergeEndpoint endpoint) {
        SnapshotIdempotentRepository repository = new SnapshotIdempotentRepository("merge." + endpoint.name());
        repository.setSnapshotInterval(endpoint.merge().snapshotInterval);
        CamelContextAware.trySetCamelContext(repository, endpoint.getCamelContext());
        return repository;
    }

    @Nullable
    StreamEndpoint targetStream() {
        return target instanceof StreamEndpoint stream ? stream : null;
    }

    /**
     * Throws unless the message was dealt with, if only by the error handler.
     *
     * @param pending gets the copy if the target is a stream, for {@link #write}
     */
    void copy(Original original, List<NewEvent> pending) throws Exception {
        Exchange exchange = route.createExchange(false);
        List<NewEvent> made = new ArrayList<>(1);
        try {
            Processor step;
            try {
                original.fill.process(exchange);
                UUID id = idOf(original, exchange.getMessage());
                if (isKeptInRepository(original)
                        && Objects.requireNonNull(delivered).contains(id.toString())) {
                    duplicates.increment();
                    return;
                }
                exchange.getMessage().setHeader(AggkitHeaders.MESSAGE_ID, id.toString());
                step = routed -> pass(routed, original, id, made);
            } catch (StoreException e) {
                throw e;
            } catch (AggkitException e) {
                step = routed -> routed.setException(e);
            }
            exchange.getMessage().setHeader(AggkitHeaders.SOURCE, original.ids.source());
            exchange.setProperty(MergeEndpoint.COPY, step);
            Deliveries.send(route, exchange);
            pending.addAll(made);
        } finally {
            route.releaseExchange(exchange, false);
        }
    }

    private boolean isKeptInRepository(Original original) {
        return delivered != null && !original.marked;
    }

    private UUID idOf(Original original, Message message) {
        RowExpression expression = merge.messageId;
        String named = expression == null ? null : expression.text(rowFor(expression, message));
        if (expression != null && named != null) {
            // An id from headers alone is the same for all rows of a message.
            return original.ids.of("named:" + (expression.readsColumns() ? "" : original.place) + ":" + named);
        }
        if (original.naturalId == null) {
            throw new AggkitException("A message from " + original.ids.source() + " has no identity. Give the merge a"
                    + " messageId that has a value for it, or set the header " + AggkitHeaders.MESSAGE_ID);
        }
        return original.naturalId;
    }

    /** In text every column would be missing, and a condition would drop every message. */
    private static MessageEnvelope rowFor(RowExpression expression, Message message) {
        if (EventMessages.isUnparsed(message.getBody()) && expression.needsParsedBody()) {
            throw new AggkitException(
                    "where or messageId reads a column of a body that is text. Give the merge a format");
        }
        return new MessageEnvelope(message);
    }

    private void pass(Exchange exchange, Original original, UUID id, List<NewEvent> made) throws Exception {
        if (merge.where != null && !merge.where.holds(rowFor(merge.where, exchange.getMessage()))) {
            exchange.setRouteStop(true);
        } else if (transform != null) {
            transform.process(exchange);
        }
        if (!PipelineHelper.continueProcessing(exchange, "before the target", LOG)) {
            dropped.add(exchange.isRouteStop() && !exchange.isFailed() ? 1 : 0);
        } else if (target instanceof StreamEndpoint stream) {
            made.add(eventOf(exchange.getMessage(), original.event, id, stream));
        } else {
            exchange.getMessage().setHeader(AggkitHeaders.MESSAGE_ID, id.toString());
            sender.send(target, exchange);
            if (!exchange.isFailed() && !exchange.isRollbackOnly() && !exchange.isRollbackOnlyLast()) {
                if (isKeptInRepository(original)) {
                    Objects.requireNonNull(delivered).confirm(id.toString());
                }
                copied.increment();
            }
        }
    }

    private NewEvent eventOf(Message message, @Nullable Event cause, UUID id, StreamEndpoint stream)
            throws InvalidPayloadException {
        boolean untouched = cause != null && transform == null;
        String data = cause != null && untouched ? cause.data() : EventMessages.data(message);
        String metadata = cause != null && untouched ? cause.metadata() : EventMessages.metadata(message);
        if (message.getBody() instanceof InputStream || message.getBody() instanceof Reader) {
            message.setBody(data);
        }
        return new NewEvent(
                id,
                stream.streamOf(message),
                stream.typeOf(message),
                data,
                cause == null ? metadata : Causation.by(cause).addTo(metadata),
                null);
    }

    /** Commits the pending copies to the target, which turns down those that it has. */
    void write(List<NewEvent> pending, @Nullable Bookmark moved) {
        if (target instanceof StreamEndpoint stream && (moved != null || !pending.isEmpty())) {
            int written = stream.store().writeNew(pending, moved);
            copied.add(written);
            duplicates.add(pending.size() - written);
        }
        pending.clear();
    }

    @Override
    protected void doStart() {
        ServiceHelper.startService(transform, delivered);
    }

    @Override
    protected void doStop() {
        ServiceHelper.stopAndShutdownServices(sender, transform, delivered);
    }
}
