package io.aggkit.value;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One key, for use in a map. {@code 7} and {@code "7"} give equal keys. */
public final class Key {
    /** The key of no columns. */
    public static final Key EMPTY = new Key(new long[0], Keys.hash(new long[0], 0, 0));

    private final long[] words;
    private final int hash;

    Key(long[] words, int hash) {
        this.words = words;
        this.hash = hash;
    }

    /** The key of a value's plain spelling, which no time zone changes. */
    public static Key of(@Nullable Object value, Conventions conventions) {
        return new Keys(1, conventions, false, ObjectColumn.repeat(value, 1)).get(0);
    }

    public static Key read(Decoder in) {
        long[] words = new long[in.readCount()];
        Arrays.setAll(words, place -> in.readLong());
        return new Key(words, Keys.hash(words, 0, words.length));
    }

    public void write(Encoder out) {
        out.writeLong(words.length);
        for (long word : words) {
            out.writeLong(word);
        }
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
