package io.aggkit.internal.camel.merge;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.lineage.KafkaInputs;
import io.aggkit.internal.camel.lineage.MergedRow;
import io.aggkit.internal.camel.lineage.Send;
import io.aggkit.internal.camel.message.LastResult;
import io.aggkit.internal.camel.message.MessageBodies;
import io.aggkit.internal.camel.step.Step;
import io.aggkit.internal.camel.stream.EventMessages;
import io.aggkit.internal.camel.stream.EventStores;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.event.CopyIds;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.value.ResultHints;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.component.file.GenericFile;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies the messages of a source that is no stream, one at a time, and returns when each is safe in the target. */
final class MergeMessageSource implements Processor {
    private static final Logger LOG = LoggerFactory.getLogger(MergeMessageSource.class);
    private static final int ROWS_PER_COMMIT = 1000;

    private final MergeEndpoint endpoint;
    private final SourceConsumers consumer;
    private final MergeCopier copier;
    private final Endpoint source;
    private final CopyIds ids;
    private final MergeCopier.From from;
    private final @Nullable String format;
    private final @Nullable Pipeline rows;
    private final Lock turn = new ReentrantLock(true);
    private final MergeOffsets offsets;
    private final boolean mayMark;
    /** The rows of the current record that earlier attempts dealt with, if no ids are kept for them. */
    private long rowsDone;

    MergeMessageSource(MergeEndpoint endpoint, SourceConsumers consumer, MergeCopier copier, Endpoint source) {
        this.endpoint = endpoint;
        this.consumer = consumer;
        this.copier = copier;
        this.source = source;
        this.ids = new CopyIds(endpoint.name(), StreamEndpoint.nameOf(source));
        this.offsets =
                new MergeOffsets(ids, () -> EventStores.of(endpoint.services()).get(null));
        MergeSource parameters = endpoint.parametersOf(source);
        this.from = new MergeCopier.From(ids, parameters.messageId(), endpoint.recordsOf(source));
        this.mayMark = KafkaInputs.isKafka(source) && copier.targetStream() == null && parameters.messageId() == null;
        this.format = parameters.format();
        from.records().resume();
        Definition reader = parameters.rowReader();
        this.rows = reader == null ? null : Step.of(reader).compile(endpoint.getCamelContext());
    }

    @Override
    public void process(Exchange input) throws Exception {
        Runnable leave = endpoint.services().lineage().enter(input, ids.source(), from.records().seen);
        Send send = Send.toOwnRecords(endpoint.targetName() + ":" + ids.source(), input);
        turn.lock();
        try {
            // Stream caching would otherwise begin only in the route, and a second attempt would find nothing.
            if (input.getMessage().getBody() instanceof InputStream) {
                input.getMessage().setBody(input.getMessage().getMandatoryBody(byte[].class));
            } else if (input.getMessage().getBody() instanceof Reader) {
                input.getMessage().setBody(input.getMessage().getMandatoryBody(String.class));
            }
            rowsDone = 0;
            copyUntilDone(input, rows == null ? send : send.inParts());
        } finally {
            leave.run();
            copier.heldUp.remove(ids.source());
            turn.unlock();
        }
    }

    /** Most sources would go on to their next message after a failure. Only a sender that waits can be told of it. */
    private void copyUntilDone(Exchange input, Send send) throws Exception {
        boolean senderWaits = ids.source().startsWith("direct:") || input.getPattern() == ExchangePattern.InOut;
        while (true) {
            Exception failure = attempt(input, send);
            if (failure == null) {
                return;
            }
            if (senderWaits || !endpoint.isRetrying()) {
                throw failure;
            }
            copier.heldUp.add(ids.source());
            LOG.warn("The merge {} tries a message from {} again: {}", ids.merge(), ids.source(), failure.toString());
            if (!consumer.awaitRetry() || !consumer.runs(source) || isChangedFile(input.getMessage())) {
                throw failure;
            }
        }
    }

    private @Nullable Exception attempt(Exchange input, Send send) {
        try {
            return send.with(from.records().seen, provenance -> {
                        try {
                            copy(input, provenance);
                            return Optional.<Exception>empty();
                        } catch (Exception e) {
                            if (isMarked(provenance)) {
                                offsets.holdAt(provenance);
                            }
                            return Optional.of(e);
                        }
                    })
                    .orElse(null);
        } catch (AggkitException e) {
            return e;
        }
    }

    /** A file that was mended or taken away goes back to its consumer, which reads it anew. */
    private static boolean isChangedFile(Message message) {
        return message.getBody() instanceof GenericFile<?> polled
                && polled.getFile() instanceof File file
                && (file.length() != polled.getFileLength() || file.lastModified() != polled.getLastModified());
    }

    private boolean isMarked(Provenance provenance) {
        return mayMark && MergeIdentity.isKafkaOffset(provenance);
    }

    private void copy(Exchange input, Provenance provenance) throws Exception {
        if (!isMarked(provenance)) {
            copyBody(input, provenance);
        } else if (offsets.cover(provenance)) {
            copier.duplicates.increment();
        } else {
            copyBody(input, provenance);
            offsets.pass(provenance);
        }
    }

    private void copyBody(Exchange input, Provenance provenance) throws Exception {
        List<MergeCopier.Copy> pending = new ArrayList<>();
        if (rows == null) {
            copier.copy(original(input, provenance, 0, input.getMessage().getBody(), copy -> {}), pending);
        } else {
            copyRows(input, provenance, rows, pending);
        }
        copier.write(from, pending, null);
    }

    private void copyRows(Exchange input, Provenance provenance, Pipeline reader, List<MergeCopier.Copy> pending)
            throws Exception {
        Iterator<?> lists = null;
        Long2IntOpenHashMap equalRows = new Long2IntOpenHashMap();
        try {
            for (long place = 1; ; place++) {
                Object row;
                try {
                    lists = lists != null ? lists : (Iterator<?>) reader.process(rowsOf(input));
                    if (!lists.hasNext()) {
                        return;
                    }
                    row = ((List<?>) lists.next()).get(0);
                } catch (AggkitException unreadable) {
                    Object body = input.getMessage().getBody();
                    copier.copy(
                            original(input, provenance, place, body, copy -> {
                                throw unreadable;
                            }),
                            pending);
                    return;
                }
                long content = Digests.ofValue(row);
                MergedRow merged =
                        new MergedRow(provenance.copy().input(), Digests.mix(content, equalRows.addTo(content, 1)));
                ResultHints reading = lists instanceof ResultHints.Known known ? known.reading() : null;
                if (place > rowsDone) {
                    copier.copy(
                            original(input, provenance, place, row, copy -> {
                                merged.giveTo(copy);
                                if (row != null && reading != null) {
                                    LastResult.keep(copy, row, reading);
                                }
                            }),
                            pending);
                    rowsDone = isMarked(provenance) ? place : 0;
                }
                if (pending.size() == ROWS_PER_COMMIT) {
                    copier.write(from, pending, null);
                }
            }
        } finally {
            if (lists instanceof Closeable open) {
                open.close();
            }
        }
    }

    /** A whole body refuses to be a single row, but one message may well be. */
    private Body rowsOf(Exchange input) throws IOException, InvalidPayloadException {
        boolean single = isOneRow(input.getMessage());
        Body all = MessageBodies.ofRows(input);
        Object body = all.body();
        return single && body != null ? new Body(List.of(body), all.envelope(), null, null, all.charset()) : all;
    }

    private boolean isOneRow(Message message) throws IOException, InvalidPayloadException {
        if (!"json".equalsIgnoreCase(format)
                || Objects.requireNonNull(rows).plan().definition().has(Option.PATH)
                || !EventMessages.isUnparsed(message.getBody())) {
            return message.getBody() instanceof Map;
        }
        try (InputStream text = message.getMandatoryBody(InputStream.class)) {
            int opening = text.read();
            while (opening >= 0 && opening != '{' && opening != '[') {
                opening = text.read();
            }
            return opening == '{';
        }
    }

    /** @param last ends the filling. If it throws, the message goes to the error handler in place of the target. */
    private MergeCopier.Original original(
            Exchange input, Provenance provenance, long row, @Nullable Object body, Processor last) {
        return new MergeCopier.Original(from, provenance, row, isMarked(provenance), null, copy -> {
            copy.getMessage().getHeaders().putAll(input.getMessage().getHeaders());
            copy.getMessage().setBody(body);
            last.process(copy);
        });
    }
}
