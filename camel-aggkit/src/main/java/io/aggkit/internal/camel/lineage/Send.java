package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.identity.FilePart;
import io.aggkit.internal.identity.FileReceiver;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.MessageTaker;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** One message on its way into a live aggregation, a stream or a merge. */
public final class Send {
    private final Exchange exchange;
    private final Lineage lineage;
    private final PlaceInInput way;
    private final FormatOneLineage formatOne;
    private final String target;
    private final long number;
    private final boolean withReader;
    private boolean ignoresRowBody;

    /** What the records of its batch are known by, as far as that has been worked out. */
    private Map<Exchange, @Nullable NaturalIdentity> records = Map.of();

    private Send(Exchange exchange, String target, boolean withReader) {
        Lineage current = Lineage.current(exchange);
        this.exchange = exchange;
        this.lineage = current != null ? current : Lineage.begin(exchange, 0, true);
        this.target = target;
        this.number = lineage.next(exchange, target);
        this.way = lineage.way.after(PlaceInInput.Turn.SEND, number);
        this.formatOne = FormatOneLineage.of(exchange).send(target);
        this.withReader = withReader;
    }

    /** @param target equal for all sends whose identities are compared */
    public static Send to(String target, Exchange exchange) {
        return of(exchange, target, true);
    }

    /** Whether nothing follows the exchange, and nothing gives it an identity. */
    public static boolean isNameless(Exchange exchange) {
        Message message = exchange.getMessage();
        return Lineage.on(exchange) == null
                && MessageId.in(message) == null
                && NaturalIdentity.ofConsumed(exchange, FileAttempt.of(message, 0)) == null;
    }

    /** A send to something that keeps the identities of this one reader. */
    public static Send toOwnRecords(String target, Exchange exchange) {
        return of(exchange, target, false);
    }

    private static Send of(Exchange exchange, String target, boolean withReader) {
        Lineage arrived = Lineage.on(exchange);
        Send send = new Send(exchange, target, withReader);
        if (arrived != null && arrived.handover != null) {
            // An error handler may send this copy again.
            arrived.restoreOn(exchange);
        }
        return send;
    }

    /** The endpoint that consumed the outermost input. */
    public @Nullable Endpoint from() {
        return lineage.input.from;
    }

    /** What the outermost input was known by as it left its consumer. */
    @Nullable
    NaturalIdentity natural() {
        return lineage.input.natural;
    }

    @Nullable
    NaturalIdentity naturalOf(Exchange record) {
        NaturalIdentity known = records.get(record);
        return known != null ? known : KafkaRecords.identityOf(record);
    }

    /**
     * Runs the work with the provenance, which may first have to be looked up.
     *
     * @param receiver is told when the file that the message came from is done
     */
    public <T> T with(@Nullable FileReceiver receiver, Function<Provenance, T> work) {
        FileAttempt file = lineage.input.file;
        boolean failed = true;
        try {
            T result = file == null
                    ? work.apply(provenance(lineage, way, null, formatOne::places))
                    : file.sendTo(
                            receiver,
                            isOpen -> work.apply(provenance(lineage, way, partOf(file, isOpen), formatOne::places)));
            failed = false;
            return result;
        } finally {
            lineage.settle(exchange, target, number, failed);
        }
    }

    private FilePart partOf(FileAttempt file, boolean isOpen) {
        long content = ignoresRowBody ? 0 : lineage.rowContent;
        return new FilePart(
                file.version(),
                Digests.mix(Digests.mix(way.shape(), lineage.scope), content),
                lineage.mayBeSkipped,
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
        lineage.input.tag(exchange.getMessage(), lineage.id.given());
        return ofBatch();
    }

    /** The provenance of a message in this one's batch. Only a record that comes straight from Kafka has its own. */
    public @Nullable Provenance provenanceOf(Message member) {
        Exchange record = KafkaInputs.recordOf(member.getExchange());
        if (record == null) {
            return null;
        }
        PlaceInInput outer = lineage.input.natural == null && way.row() == Provenance.NO_ROW ? way : PlaceInInput.START;
        Lineage own = lineage.ofRecord(record, record, outer);
        records = records.isEmpty() ? new IdentityHashMap<>() : records;
        records.put(record, own.input.natural);
        return provenance(own, outer, null, List::of);
    }

    private Provenance provenance(
            Lineage at, PlaceInInput place, @Nullable FilePart file, Supplier<List<Long>> placesInFormatOne) {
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
    public void add(MessageTaker engine, Body message, boolean mayShare) {
        SharedCommits shared = lineage.commits;
        if (mayShare && shared != null && lineage.isOwnedBy(exchange) && shared.isOpenTo(exchange)) {
            shared.add(engine, message);
            return;
        }
        for (Lineage.FanOut outer = lineage.fanOut; outer != null; outer = outer.before().fanOut) {
            SharedCommits earlier = outer.commits();
            if (earlier != null) {
                earlier.settle(engine);
            }
        }
        engine.add(message).await();
    }
}
