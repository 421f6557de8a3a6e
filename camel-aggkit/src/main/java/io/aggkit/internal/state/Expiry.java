package io.aggkit.internal.state;

import java.nio.ByteBuffer;

/**
 * Tells the entries that a store may drop unasked.
 *
 * @param identitiesUpTo the last time of writing at which an identity is no longer known
 * @param generation that of the positions in use
 */
public record Expiry(long identitiesUpTo, long generation) {
    public static final Expiry NONE = new Expiry(Long.MIN_VALUE, 0);

    public boolean covers(byte[] key, byte[] value) {
        Space space = Space.of(key);
        return space == Space.IDENTITY
                ? timeOf(value) <= identitiesUpTo
                : space == Space.POSITION && Space.numberIn(key, 0) < generation;
    }

    /** The value of an identity ends with the time of its writing. */
    public static long timeOf(byte[] identity) {
        return ByteBuffer.wrap(identity).getLong(identity.length - Long.BYTES);
    }
}
