package io.aggkit.internal.codec;

import io.aggkit.internal.key.Key;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A key in the form that is the same in every process and release. {@code 7} and {@code "7"} give equal keys. */
public final class StoredKey extends Key {
    /** The key of no columns. */
    public static final StoredKey EMPTY = new StoredKey(new long[0]);

    private StoredKey(long[] words) {
        super(words);
    }

    public static StoredKey of(Keys keys, int row) {
        StoredKeyWriter writer = new StoredKeyWriter(keys.conventions(), keys.byInstant);
        for (int part = 0; part < keys.width(); part++) {
            keys.part(part).appendKey(row, writer);
        }
        return new StoredKey(writer.take());
    }

    /** The key of a value's plain spelling, which no time zone changes. */
    public static StoredKey ofValue(Object value, Conventions conventions) {
        StoredKeyWriter writer = new StoredKeyWriter(conventions, false);
        writer.value(value);
        return new StoredKey(writer.take());
    }

    public static StoredKey read(Decoder in) {
        long[] words = new long[in.readCount()];
        Arrays.setAll(words, place -> in.readLong());
        return new StoredKey(words);
    }

    public byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (long word : words) {
            bytes.putLong(word);
        }
        return bytes.array();
    }
}
