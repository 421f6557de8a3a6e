package io.aggkit.internal.state;

import io.aggkit.internal.column.TextColumn;
import it.unimi.dsi.fastutil.Hash;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Compares keys by their bytes. Each table has its own, since the order of one would pile up in another. */
public final class KeyHash implements Hash.Strategy<byte[]> {
    private final long factor = ThreadLocalRandom.current().nextLong() | 1;

    @Override
    public int hashCode(byte[] key) {
        long hash = key.length;
        int at = key.length - Long.BYTES;
        for (; at >= 0; at -= Long.BYTES) {
            hash = Long.rotateLeft((hash ^ (long) TextColumn.WORDS.get(key, at)) * factor, Integer.SIZE);
        }
        for (at += Long.BYTES - 1; at >= 0; at--) {
            hash = (hash ^ key[at]) * factor;
        }
        return (int) ((hash * factor) >>> Integer.SIZE);
    }

    @Override
    public boolean equals(byte[] key, byte[] other) {
        return Arrays.equals(key, other);
    }
}
