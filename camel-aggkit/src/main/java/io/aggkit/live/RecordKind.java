package io.aggkit.live;

import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;

/** What a stored record of a live aggregation holds. The ordinals are stored: add new kinds at the end only. */
enum RecordKind {
    /** Starts a snapshot: the definition, the prefix of message ids, and how many groups were delivered. */
    HEAD,
    POSITIONS,
    GROUP,
    IDENTITIES,
    WAITING,
    /** A time, identities, and prepared rows. */
    ROWS,
    /** A group that time or a flush closed. What rows close is worked out again. */
    CLOSED,
    DELIVERED;

    Encoder begin() {
        Encoder out = new Encoder();
        out.writeLong(ordinal());
        return out;
    }

    static RecordKind read(Decoder in) {
        return values()[in.readBelow(values().length)];
    }
}
