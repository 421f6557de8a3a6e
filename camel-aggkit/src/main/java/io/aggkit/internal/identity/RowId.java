package io.aggkit.internal.identity;

import io.aggkit.internal.codec.Digests;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * All that it takes to tell whether a row is new.
 *
 * @param values a digest of what the step reads of it
 * @param sibling null unless other rows of its input may have the same identity
 * @param formatOne the identity that format 1 gave it, where such may still be stored
 */
public record RowId(
        Identity identity,
        long values,
        @Nullable Sibling sibling,
        @Nullable FilePart file,
        @Nullable Identity formatOne) {
    private static final long BY_ID = -11;
    private static final long BY_PLACE = -12;
    private static final long BY_MESSAGE_ID_IN_FORMAT_ONE = -1;

    /**
     * Its place among the rows of its input that have its id.
     *
     * @param input a hash of that input
     * @param place a hash of its place there
     * @param twin 0 for the first row with its values, else a hash of its number among those, and of its scope
     * @param isFirstTwin whether that number is 0
     * @param earlier how many rows with its id came before it
     */
    public record Sibling(long input, long place, long twin, boolean isFirstTwin, int earlier) {}

    /**
     * A row's own id, or that of the message that it is in.
     *
     * @param bytes the same for equal ids
     *
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Name(byte[] bytes, boolean isOwn) {}

    /**
     * The id of a send's row, or null if it has no identity.
     *
     * @param name the value of {@code messageId}, or null
     * @param lane rows with one id are numbered within their lane, since only those meet in one place
     * @param placeInBatch from 1; 0 outside a batch
     */
    public static @Nullable RowId of(Provenance send, @Nullable Name name, long lane, long placeInBatch, long values) {
        Provenance.Origin origin = send.origin();
        if (name != null) {
            return name.isOwn
                    ? byId(name.bytes, lane, send, placeInBatch, values)
                    : new RowId(byPlace(name.bytes, BY_ID, send, placeInBatch), values, null, null, null);
        }
        if (origin == null) {
            return null;
        }
        byte[] source = origin.source().getBytes(StandardCharsets.UTF_8);
        if (origin.isOwn() && placeInBatch == 0) {
            return byId(source, lane, send, placeInBatch, values);
        }
        FilePart part = send.file();
        FilePart file = part == null
                ? null
                : new FilePart(
                        part.version(),
                        Digests.mix(part.content(), values),
                        part.mayBeSkipped(),
                        part.isOpen(),
                        part.endedWith());
        return new RowId(byPlace(source, origin.position(), send, placeInBatch), values, null, file, null);
    }

    /** The number that differs between neighbours comes last. */
    private static Identity byPlace(byte[] name, long position, Provenance send, long placeInBatch) {
        if (placeInBatch > 0) {
            return Identity.of(name, BY_PLACE, send.way(), position, send.row(), placeInBatch);
        }
        return send.row() == Provenance.NO_ROW
                ? Identity.of(name, BY_PLACE, send.way(), position)
                : Identity.of(name, BY_PLACE, send.way(), position, send.row());
    }

    private static RowId byId(byte[] name, long lane, Provenance send, long placeInBatch, long values) {
        Identity identity = Identity.of(name, BY_ID, 0);
        long scope = send.copy().scope();
        boolean isAlone = send.way() == 0 && send.row() == Provenance.NO_ROW && placeInBatch == 0 && scope == 0;
        long place = isAlone ? 0 : Digests.mix(Digests.mix(Digests.mix(scope, send.way()), send.row()), placeInBatch);
        InputRows rows = send.copy().input();
        // A batch counts wholly or not at all, so nothing need know it when it comes again.
        long input = rows.tagOr(
                placeInBatch == 0 ? values : ThreadLocalRandom.current().nextLong());
        InputRows.Numbers numbers = rows.number(Digests.mix(identity.high(), lane), Digests.mix(values, scope), place);
        boolean isFirstTwin = numbers.sameContent() == 0;
        long twin = isFirstTwin && scope == 0 ? 0 : Digests.mix(scope, numbers.sameContent());
        return new RowId(identity, values, new Sibling(input, place, twin, isFirstTwin, numbers.sameId()), null, null);
    }

    /** The same, with what format 1 knew the row by. */
    RowId withFormatOne(Provenance send, @Nullable Name name, long placeInBatch) {
        Provenance.FormatOne old = send.formatOne().get();
        String source = old.source();
        byte[] bytes = name != null ? name.bytes : source == null ? null : source.getBytes(StandardCharsets.UTF_8);
        if (bytes == null) {
            return this;
        }
        LongArrayList numbers = LongArrayList.of(name != null ? BY_MESSAGE_ID_IN_FORMAT_ONE : old.position());
        numbers.addAll(old.places());
        if (placeInBatch > 0) {
            numbers.add(placeInBatch);
        }
        return new RowId(identity, values, sibling, file, Identity.of(bytes, numbers.toLongArray()));
    }

    /** The same for each pass over the input, and for no other row, not even one with the same identity. */
    public UUID uniqueId() {
        Identity own = identity.derived(identity.place()).derived(values).derived(sibling == null ? 0 : sibling.twin);
        return new UUID(own.high(), own.low());
    }

    /** The same for all rows with this identity. */
    public UUID sharedId() {
        Identity own = identity.derived(identity.place());
        return new UUID(own.high(), own.low());
    }
}
