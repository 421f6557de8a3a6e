package io.aggkit.value;

/** What kind of value follows in encoded state. The ordinals are stored: add new tags at the end only. */
enum Tag {
    NULL,
    FALSE,
    TRUE,
    INTEGER,
    LONG,
    DOUBLE,
    DECIMAL,
    TEXT,
    BYTES,
    LIST,
    MAP,
    TREE,
    /** A class name, and the value as JSON. */
    TYPED,
    RANK,
    /** A place in the encoder's list of references. Never stored. */
    REFERENCE,
    SET,
    /** A {@code java.util.Date} or one of JDBC's kin, which JSON would cut to milliseconds or shift by a zone. */
    LEGACY_TIME
}
