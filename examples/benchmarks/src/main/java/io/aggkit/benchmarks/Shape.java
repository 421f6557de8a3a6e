package io.aggkit.benchmarks;

import java.util.Locale;

/** The ways in which the generated table can vary. */
enum Shape {
    PLAIN,
    /** Text is in quotes, and id2 holds a comma and a quote. */
    QUOTED,
    /** Further columns, which only {@code fill} reads. */
    WIDE,
    /** Text keys have 48 characters, and differ only at the end. */
    LONG_KEYS,
    /** A tenth of the values in v1, v2 and v3 are missing. */
    GAPS,
    /** A few keys have most of the rows. */
    SKEW,
    /** id3 and id6 ascend. */
    SORTED,
    /** As long keys, but all values of id3 have one {@link String#hashCode}. */
    COLLIDING;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
