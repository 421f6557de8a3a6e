package io.aggkit.internal.codec;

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
    /** Format 1 only: a JSON tree as text. */
    TREE,
    /** A class name, and the value as JSON. */
    TYPED,
    RANK,
    /** A place in the encoder's list of references. Never stored. */
    REFERENCE,
    SET,
    /** Format 1 only: a {@code java.util.Date} or one of JDBC's kin, as the value of java.time that it stood for. */
    LEGACY_TIME,
    /** A record or a plain bean: its class name, then the name and value of each field. */
    FIELDS,
    /** An array of objects: the class name of its items, then the items. */
    ARRAY,
    /** A list, set or map whose class decides how it behaves: one of {@link Containers}, then the plain form. */
    CONTAINER,
    /** A {@code java.util.Date}, one of JDBC's kin, or a calendar: see {@link OldDates}. */
    OLD_DATE,
    /** A JSON tree as plain values, which keeps the types of its numbers. */
    TREE_OF_VALUES,
    /** Text with half a surrogate pair, which UTF-8 cannot hold: each char as a number. */
    CHARS,
    /** Within a record or bean, an object that stands there already: how many bytes back it began. */
    SAME
}
