package io.aggkit.internal.state;

import java.util.Arrays;
import io.aggkit.internal.codec.Digests;
import it.unimi.dsi.fastutil.Hash;
import java.util.concurrent.ThreadLocalRandom;
/** Compares keys by their bytes. Each table has its own, since the order of one would pile up in another. */
public final class KeyHash implements Hash.Strategy<byte[]> {
    private final long factor = ThreadLocalRandom.current().nextLong() | 1;

    @Override
    public int hashCode(byte[] key) {
        return (int) ((Digests.of(key) * factor) >>> Integer.SIZE);
    }

    @Override
    public boolean equals(byte[] key, byte[] other) {
        return Arrays.equals(key, other);
    }
}
