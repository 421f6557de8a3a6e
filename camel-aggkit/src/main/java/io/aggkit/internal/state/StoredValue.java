package io.aggkit.internal.state;

import io.aggkit.internal.codec.Decoder;
import java.util.List;

/**
 * The value of an entry. Nobody changes its bytes.
 *
 * @param references the objects that a store in memory keeps as they are
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record StoredValue(byte[] bytes, List<Object> references) {
    /** Marks an entry as removed, and hides its older versions. */
    public static final StoredValue GONE = of(new byte[0]);

    public static StoredValue of(byte[] bytes) {
        return new StoredValue(bytes, List.of());
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isGone() {
        return this == GONE;
    }

    public Decoder decoder() {
        return new Decoder(bytes, references);
    }
}
