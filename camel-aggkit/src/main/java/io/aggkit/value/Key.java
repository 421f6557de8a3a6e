package io.aggkit.value;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One key, for use in a map. {@code 7} and {@code "7"} give equal keys. */
public final class Key {
    private final long[] words;
    private final int hash;

    Key(long[] words, int hash) {
        this.words = words;
        this.hash = hash;
    }

    public static Key of(@Nullable Object value, Conventions conventions) {
        return new Keys(1, conventions, ObjectColumn.repeat(value, 1)).get(0);
    }

    /** Bytes that are the same for equal keys, in every process. */
    public byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(words);
        return bytes.array();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && Arrays.equals(words, key.words);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
