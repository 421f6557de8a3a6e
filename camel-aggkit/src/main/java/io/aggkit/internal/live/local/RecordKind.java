package io.aggkit.internal.live.local;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;

/** What a stored record of a live aggregation holds. The ordinals are stored: add new kinds at the end only. */
enum RecordKind {
    /** Starts a snapshot: the definition, the prefix of message ids, and how many groups were delivered. */
    HEAD,
    POSITIONS,
    GROUP,
    /** Format 1 only. */
    IDENTITIES,
    WAITING,
    /** Format 1 only: a time, identities, and prepared rows. */
    ROWS,
    /** A group that time or a flush closed. What rows close is worked out again. */
    CLOSED,
    DELIVERED,
    /** Entries of the table of identities. */
    ENTRIES,
    /** A time, the ids of rows that were news, and prepared rows. */
    ADMITTED,
    /** A time, and a file that has succeeded or was moved away. */
    FILE_ENDED,
    /** The prefix of the ids of the groups that follow. */
    PREFIX,
    /** Columns that rows have had. */
    COLUMNS,
    /** When the last identity of format 1 was stored. */
    FORMAT_ONE_UNTIL;

    Encoder begin() {
        Encoder out = new Encoder();
        out.writeLong(ordinal());
        return out;
    }

    static RecordKind read(Decoder in) {
        return values()[in.readBelow(values().length)];
    }
}
