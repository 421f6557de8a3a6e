package io.aggkit.internal.value;

import java.nio.charset.StandardCharsets;

/** Tells from its first byte and its length that a text is none of the words for a missing value. */
public final class Markers {
    /** By first byte, a bit for each length. */
    private final long[] lengths = new long[1 << Byte.SIZE];

    public Markers(Conventions conventions) {
        for (String marker : conventions.missing()) {
            byte[] utf8 = marker.getBytes(StandardCharsets.UTF_8);
            lengths[utf8.length == 0 ? 0 : utf8[0] & 0xFF] |= 1L << utf8.length;
        }
    }

    /** The spaces around a marker do not count, so a text that may have some needs a look too. */
    public boolean mayBe(int first, int last, int length) {
        return length == 0
                || first <= ' '
                || (last & 0x7F) <= ' '
                || first == 0xC2
                || (lengths[first & 0xFF] >>> length & 1) != 0;
    }
}
