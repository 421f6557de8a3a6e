package io.aggkit.internal.identity;

import io.aggkit.internal.object.Envelope;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What makes a send the same one when its input comes again.
 *
 * @param origin what its input is known by; null if by nothing
 * @param way a hash of the copies that lead from the input to this send; 0 for the input's own first send
 * @param row its index in the innermost split, or {@link #NO_ROW}
 * @param copy its place among the other sends of its input
 * @param file what it is known by once its file has been mended
 * @param formatOne what format 1 knew it by, which stored identities may still be
 */
public record Provenance(
        @Nullable Origin origin,
        long way,
        long row,
        Copy copy,
        @Nullable FilePart file,
        Supplier<FormatOne> formatOne) {
    public static final long NO_ROW = -1;

    /**
     * @param source its name or, with {@code position}, the log that it came from
     * @param isOwn whether it was given to this one copy, and so holds wherever the copy stands in its input
     */
    public record Origin(String source, long position, boolean isOwn) {}

    /** @param scope tells apart equal rows of which one may be left out when the input comes again; mostly 0 */
    public record Copy(InputRows input, long scope) {}

    public record FormatOne(@Nullable String source, long position, List<Long> places) {}

    /** A message that is an input by itself, and is sent once. */
    public static Provenance of(@Nullable String source, long position) {
        return new Provenance(
                source == null ? null : new Origin(source, position, false),
                0,
                NO_ROW,
                new Copy(new InputRows(), 0),
                null,
                () -> new FormatOne(source, position, List.of()));
    }

    /** An envelope that knows where its message came from. */
    public interface Known extends Envelope {
        /** Null for a message that is not sent, or is part of a batch and known only by its place there. */
        @Nullable
        Provenance provenance();

        /** The provenance of a message in this one's batch, if that has one of its own. */
        default @Nullable Provenance provenanceOf(Envelope member) {
            return null;
        }

        /** The body, with a stream or a file read into bytes; null if it cannot be read again. */
        default @Nullable Object bodyToKeep() {
            return body();
        }
    }
}
