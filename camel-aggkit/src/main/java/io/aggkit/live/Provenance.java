package io.aggkit.live;

import io.aggkit.value.Envelope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What makes a message the same one when it comes again.
 *
 * @param source its natural identity or, with {@code position}, the log that it came from; null if it has none
 * @param position its offset in that log, else 0
 * @param places its place in each enclosing split, outermost first
 */
public record Provenance(@Nullable String source, long position, List<Long> places) {
    public static final Provenance NONE = new Provenance(null, 0, List.of());

    /** An envelope that knows its provenance. */
    public interface Known extends Envelope {
        Provenance provenance();
    }

    static Provenance of(Envelope envelope) {
        return envelope instanceof Known known ? known.provenance() : NONE;
    }
}
