package io.aggkit.internal.camel.stream;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.camel.lineage.KafkaInputs;
import io.aggkit.internal.camel.lineage.Send;
import io.aggkit.internal.camel.message.KafkaSends;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.camel.message.Rejections;
import io.aggkit.internal.event.NewEvent;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.Verdict;
import io.aggkit.stream.DuplicateEventException;
import io.aggkit.stream.WrongVersionException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultProducer;
import org.jspecify.annotations.Nullable;

/** Writes a message as an event, and returns when it is committed. One with an identity is written once. */
final class StreamProducer extends DefaultProducer {
    private static final UUID NO_ID = new UUID(0, 0);

    private final StreamEndpoint endpoint;
    private final KafkaSends kafkaSends;

    StreamProducer(StreamEndpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
        this.kafkaSends = new KafkaSends(() -> endpoint.records().rejected(), this::isRunAllowed);
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        endpoint.records().resume();
    }

    @Override
    public void process(Exchange exchange) {
        Message message = exchange.getMessage();
        Send send = Send.to(endpoint.targetName(), exchange);
        Runnable write = () -> send.with(endpoint.records().seen, provenance -> write(message, provenance));
        if (KafkaInputs.wouldLoseOnFailure(send.from())) {
            kafkaSends.send(message, () -> send.with(null, known -> known), write);
        } else {
            write.run();
        }
    }

    private boolean write(Message message, Provenance provenance) {
        NewEvent event = eventOf(message);
        RowId id = RowId.of(provenance, null, 0, 0, event.values());
        Outcome outcome;
        if (id == null) {
            outcome = new Outcome(false, endpoint.store().write(List.of(event.withId(UUID.randomUUID())), null));
        } else if (id.sibling() == null && id.file() == null) {
            outcome = writeOnce(event.withId(eventId(id.sharedId())));
        } else {
            outcome = writeIfNew(event, id);
        }
        if (id != null && outcome.isConflict) {
            endpoint.records().rejected().keep(List.of(RejectedRow.conflict(id, Rejections.contentOf(message))));
        }
        // The expectation was about this write, not about a later one.
        message.removeHeader(AggkitHeaders.EXPECTED_VERSION);
        message.setHeader(AggkitHeaders.STREAM_NAME, event.stream());
        message.setHeader(AggkitHeaders.POSITION, outcome.position);
        return true;
    }

    /** @param position null if no event is known to stand for the message */
    private record Outcome(boolean isConflict, @Nullable Long position) {}

    private UUID eventId(UUID row) {
        return UUID.nameUUIDFromBytes((endpoint.category() + " " + row).getBytes(StandardCharsets.UTF_8));
    }

    /** The stream itself knows the event by its id. */
    private Outcome writeOnce(NewEvent event) {
        try {
            return new Outcome(false, endpoint.store().write(List.of(event), null));
        } catch (DuplicateEventException | WrongVersionException e) {
            return stored(event).orElseThrow(() -> e);
        }
    }

    private Optional<Outcome> stored(NewEvent event) {
        return endpoint.store().find(List.of(event.id())).stream()
                .findAny()
                .map(stored ->
                        event.saysTheSameAs(stored) ? new Outcome(false, stored.position()) : new Outcome(true, null));
    }

    /** A row of a file, or one that may share its id, is known only by the rows before it. */
    private Outcome writeIfNew(NewEvent unnamed, RowId id) {
        NewEvent event = unnamed.withId(eventId(id.uniqueId()));
        // Its tables are not made inside a transaction that may fail.
        Optional<Outcome> earlier = stored(event);
        return endpoint.records().seen.use(seen -> {
            Verdict verdict = seen.admit(id);
            return earlier.orElseGet(() -> verdict.counts()
                    ? new Outcome(false, endpoint.store().write(List.of(event), null))
                    : new Outcome(verdict == Verdict.CONFLICT, null));
        });
    }

    private NewEvent eventOf(Message outer) {
        Message message =
                MessageEnvelope.wrap(outer.getBody()) instanceof MessageEnvelope record ? record.message() : outer;
        try {
            String data = EventMessages.takeData(message);
            return new NewEvent(
                    NO_ID,
                    endpoint.streamOf(message),
                    endpoint.typeOf(message),
                    data,
                    EventMessages.metadata(message),
                    message.getHeader(AggkitHeaders.EXPECTED_VERSION, Long.class));
        } catch (InvalidPayloadException e) {
            throw new AggkitException("The body cannot be read as the data of an event", e);
        }
    }
}
