package io.aggkit.lineage;

import io.aggkit.identity.FilePart;
import io.aggkit.identity.FileReceiver;
import io.aggkit.identity.Provenance;
import io.aggkit.live.LiveEngine;
import io.aggkit.rows.Source;
import io.aggkit.value.Digests;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** One message on its way into a live aggregation, a stream or a merge. */
public final class Send {
    private final Exchange exchange;
    private final Trail trail;
    private final Way way;
    private final FormatOneTrail formatOne;
    private final String target;
    private final long number;
    private final boolean withReader;
    private boolean ignoresRowBody;

    private Send(Exchange exchange, String target, boolean withReader) {
        Trail current = Trail.current(exchange);
        this.exchange = exchange;
        this.trail = current != null ? current : Trail.begin(exchange, 0, true);
        this.target = target;
        this.number = trail.next(exchange, target);
        this.way = trail.way.after(Way.Turn.SEND, number);
        this.formatOne = FormatOneTrail.of(exchange).send(target);
        this.withReader = withReader;
    }

    /** @param target equal for all sends whose identities are compared */
    public static Send to(String target, Exchange exchange) {
        return of(exchange, target, true);
    }

    /** A send to something that keeps the identities of this one reader. */
    public static Send toOwnRecords(String target, Exchange exchange) {
        return of(exchange, target, false);
    }

    private static Send of(Exchange exchange, String target, boolean withReader) {
        Trail arrived = Trail.on(exchange);
        Send send = new Send(exchange, target, withReader);
        if (arrived != null && arrived.handover != null) {
            // An error handler may send this copy again.
            arrived.restoreOn(exchange);
        }
        return send;
    }

    /** The endpoint that consumed the outermost input. */
    public @Nullable Endpoint from() {
        return trail.input.from;
    }

    /**
     * Runs the work with the provenance, which may first have to be looked up.
     *
     * @param receiver is told when the file that the message came from is done
     */
    public <T> T with(@Nullable FileReceiver receiver, Function<Provenance, T> work) {
        FileAttempt file = trail.input.file;
        boolean failed = true;
        try {
            T result = file == null
                    ? work.apply(provenance(trail, way, null, formatOne::places))
                    : file.sendTo(
                            receiver,
                            isOpen -> work.apply(provenance(trail, way, partOf(file, isOpen), formatOne::places)));
            failed = false;
            return result;
        } finally {
            trail.settle(exchange, target, number, failed);
        }
    }

    private FilePart partOf(FileAttempt file, boolean isOpen) {
        long content = ignoresRowBody ? 0 : trail.rowContent;
        return new FilePart(
                file.version(),
                Digests.mix(Digests.mix(way.shape(), trail.scope), content),
                trail.mayBeSkipped,
                isOpen,
                file.endedWith());
    }

    /** The same send, for a message whose rows are not its innermost row: each stands for itself in a mended file. */
    public Send ofBatch() {
        ignoresRowBody = true;
        return this;
    }

    /** Call it if the rows of the message are taken one by one, so that a later pass may find some of them stored. */
    public Send inParts() {
        trail.input.tag(exchange.getMessage(), trail.id.given());
        return ofBatch();
    }

    /** The provenance of a message in this one's batch. Only a record that comes straight from Kafka has its own. */
    public @Nullable Provenance provenanceOf(Message member) {
        Exchange record = KafkaInputs.recordOf(member.getExchange());
        if (record == null) {
            return null;
        }
        Way outer = trail.input.natural == null && way.row() == Provenance.NO_ROW ? way : Way.START;
        return provenance(trail.ofRecord(record, record, outer), outer, null, List::of);
    }

    private Provenance provenance(
            Trail at, Way place, @Nullable FilePart file, Supplier<List<Long>> placesInFormatOne) {
        String id = at.id.given();
        NaturalIdentity natural = at.input.natural;
        long reader = withReader ? at.input.reader : 0;
        return new Provenance(
                id != null ? new Provenance.Origin("id:" + id, 0, at.id.isOwn()) : at.input.origin(withReader),
                id != null && reader != 0 ? Digests.mix(place.hash(), reader) : place.hash(),
                place.row(),
                new Provenance.Copy(at.input.rows, reader == 0 ? at.scope : Digests.mix(at.scope, reader)),
                id != null ? null : file,
                () -> id != null
                        ? new Provenance.FormatOne("id:" + at.id.formatOne(), 0, placesInFormatOne.get())
                        : new Provenance.FormatOne(
                                natural == null ? null : natural.plainSource(),
                                natural == null ? 0 : natural.plainPosition(),
                                placesInFormatOne.get()));
    }

    /**
     * Returns when the message is safe, or when its split has taken on the wait.
     *
     * @param mayShare false if the sender has to hear of a failure itself
     */
    public void add(LiveEngine engine, Source message, boolean mayShare) {
        SharedCommits shared = trail.commits;
        if (mayShare && shared != null && trail.isOwnedBy(exchange) && shared.isOpenTo(exchange)) {
            shared.add(engine, message);
            return;
        }
        for (Trail.FanOut outer = trail.fanOut; outer != null; outer = outer.before().fanOut) {
            SharedCommits earlier = outer.commits();
            if (earlier != null) {
                earlier.settle(engine);
            }
        }
        engine.add(message).await();
    }
}
