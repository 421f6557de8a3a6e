package io.aggkit.internal.identity;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.codec.Encoder;
import java.nio.ByteBuffer;

/**
 * A row's identity: 128 bits of a hash, and a place from 0 to 63. Rows that differ only in the last of their numbers,
 * as neighbours in a file or a log do, share the hash, so that 64 of them take the room of one.
 */
public record Identity(long high, long low, int place) {
    private static final int PLACE_BITS = 6;

    /** @param numbers at least one */
    static Identity of(byte[] name, long... numbers) {
        long last = numbers[numbers.length - 1];
        ByteBuffer input = ByteBuffer.allocate(Integer.BYTES + name.length + numbers.length * Long.BYTES)
                .putInt(name.length)
                .put(name);
        for (int i = 0; i < numbers.length - 1; i++) {
            input.putLong(numbers[i]);
        }
        ByteBuffer hash =
                ByteBuffer.wrap(Digests.sha256(input.putLong(last >> PLACE_BITS).array()));
        return new Identity(hash.getLong(), hash.getLong(), (int) last & (Long.SIZE - 1));
    }

    /** What it shares with its neighbours. */
    public Identity withoutPlace() {
        return place == 0 ? this : new Identity(high, low, 0);
    }

    /** Another hash that belongs to this one. */
    Identity derived(long what) {
        return new Identity(Digests.mix(high, what), Digests.mix(low, what), 0);
    }

    void write(Encoder out) {
        out.writeHash(high);
        out.writeHash(low);
        out.writeLong(place);
    }

    static Identity read(Decoder in) {
        return new Identity(in.readHash(), in.readHash(), in.readBelow(Long.SIZE));
    }

    public static Identity readFormatOne(Decoder in) {
        return new Identity(in.readLong(), in.readLong(), in.readBelow(Long.SIZE));
    }
}
