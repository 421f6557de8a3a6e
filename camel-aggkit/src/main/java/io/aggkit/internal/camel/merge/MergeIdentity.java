package io.aggkit.internal.camel.merge;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.camel.lineage.KafkaInputs;
import io.aggkit.internal.camel.stream.EventMessages;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.event.CopyIds;
import io.aggkit.internal.event.Event;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.identity.RowId;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.apache.camel.support.MessageHelper;
import org.jspecify.annotations.Nullable;

/**
 * What a merge knows a message by. Stored events and ids depend on how these are made.
 *
 * @param copyId the id of its copy
 * @param row null where a position in its source, or the id of its copy in a stream, tells a repeat
 * @param formatOneId the id that format 1 gave its copy, where that is another
 */
record MergeIdentity(
        UUID copyId, @Nullable RowId row, @Nullable UUID formatOneId) {
    static MergeIdentity ofEvent(CopyIds ids, Event event) {
        return new MergeIdentity(ids.ofEvent(event.stream(), event.position()), null, null);
    }

    /** @param row its place in the body, from 1; 0 if it is the whole body */
    static MergeIdentity ofName(
            CopyIds ids, String name, boolean readsColumns, Provenance send, long row, Message message) {
        RowId.Name own = new RowId.Name(name.getBytes(StandardCharsets.UTF_8), readsColumns || row == 0);
        RowId id = Objects.requireNonNull(RowId.of(send, own, 0, row, valuesOf(message)));
        // An id from headers alone is the same for all rows of a message. Events had no place.
        boolean hadPlace = !readsColumns && !message.getHeaders().containsKey(AggkitHeaders.GLOBAL_POSITION);
        return of(ids, id, ids.of("named:" + (hadPlace ? placeInFormatOne(send, row) : "") + ":" + name));
    }

    /** @param isLogged whether a repeat of a Kafka record shows without its id being kept */
    static MergeIdentity ofOrigin(CopyIds ids, Provenance send, long row, Message message, boolean isLogged) {
        if (send.origin() == null) {
            throw new AggkitException("A message from " + ids.source() + " has no identity. Give the merge a"
                    + " messageId that has a value for it, or set the header " + AggkitHeaders.MESSAGE_ID);
        }
        Provenance.FormatOne old = send.formatOne().get();
        UUID formatOneId = ids.of("message:" + old.position() + ":" + placeInFormatOne(send, row) + ":" + old.source());
        if (isLogged && isKafkaOffset(send)) {
            return new MergeIdentity(
                    ids.of("record:"
                            + Objects.requireNonNull(RowId.of(send, null, 0, row, 0))
                                    .sharedId()),
                    null,
                    formatOneId);
        }
        return of(ids, Objects.requireNonNull(RowId.of(send, null, 0, row, valuesOf(message))), formatOneId);
    }

    /** A record with an id in a header may come again at another offset. */
    static boolean isKafkaOffset(Provenance send) {
        Provenance.Origin origin = send.origin();
        return origin != null && origin.source().startsWith(KafkaInputs.SOURCE_PREFIX);
    }

    private static MergeIdentity of(CopyIds ids, RowId id, UUID formatOneId) {
        return new MergeIdentity(ids.of("row:" + id.uniqueId()), id, formatOneId);
    }

    private static String placeInFormatOne(Provenance send, long row) {
        return send.formatOne().get().places() + "/" + row;
    }

    /** A merge copies the whole body. The upper bits stay clear: see {@link ValuesRead#areComparable}. */
    private static long valuesOf(Message message) {
        Object body = message.getBody();
        if (!EventMessages.isUnparsed(body)) {
            return Digests.ofValue(Arrays.asList(message.getHeader(AggkitHeaders.TYPE), body)) >>> Short.SIZE;
        }
        CRC32C checksum = new CRC32C();
        MessageHelper.resetStreamCache(message);
        try {
            InputStream bytes = message.getMandatoryBody(InputStream.class);
            long length = new CheckedInputStream(bytes, checksum).transferTo(OutputStream.nullOutputStream());
            if (!(body instanceof StreamCache)) {
                bytes.close();
            }
            MessageHelper.resetStreamCache(message);
            long type = Digests.ofValue(message.getHeader(AggkitHeaders.TYPE));
            return Digests.mix(Digests.mix(checksum.getValue(), length), type) >>> Short.SIZE;
        } catch (IOException | InvalidPayloadException e) {
            throw new AggkitException("The body cannot be read: " + e.getMessage(), e);
        }
    }
}
