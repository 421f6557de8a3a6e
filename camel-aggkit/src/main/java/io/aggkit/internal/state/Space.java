package io.aggkit.internal.state;

import io.aggkit.internal.codec.Digests;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The kinds of entries. A key begins with the ordinal of its space, which is stored: add new ones at the end only. */
public enum Space {
    /** Counters, definitions and the columns that rows have had. */
    META,
    GROUP,
    /** What a large group has beside its head. */
    PIECE,
    /** The open groups by when they began. */
    BEGAN,
    /** The groups that were not idle when they could first have been, by their last row as of then. */
    TOUCHED,
    IDENTITY,
    POSITION,
    OUTBOX,
    /** Which groups hold the rows of a key's windows. */
    TIMELINE,
    /** The timelines by when, in event time, they have to be looked at. */
    DUE,
    /** The open groups by when they changed, until {@code emit} has sent them. */
    CHANGED;

    private static final Space[] ALL = values();
    private static final VarHandle NUMBERS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int LONGEST_NAME = 64;

    public static Space of(byte[] key) {
        return ALL[key[0]];
    }

    /** Whether its entries are found by a scan, and never by their key. */
    public boolean isOrdered() {
        return this == BEGAN || this == TOUCHED || this == DUE || this == CHANGED;
    }

    /** Whether a key is put at most once, so that an entry which is removed has no older version to hide. */
    public boolean isWrittenOnce() {
        return (isOrdered() && this != DUE) || this == PIECE || this == OUTBOX;
    }

    /** Keys are in the order of their numbers, taken as unsigned. */
    public byte[] key(long... numbers) {
        return withRoom(0, numbers);
    }

    private byte[] withRoom(int room, long[] numbers) {
        byte[] key = new byte[1 + numbers.length * Long.BYTES + room];
        key[0] = (byte) ordinal();
        for (int place = 0; place < numbers.length; place++) {
            NUMBERS.set(key, 1 + place * Long.BYTES, numbers[place]);
        }
        return key;
    }

    /** A hash stands for a long name. No name of whole words has its length. */
    public byte[] key(byte[] name, long... before) {
        byte[] own = name.length <= LONGEST_NAME ? name : Arrays.copyOf(Digests.sha256(name), 2 * Long.BYTES + 1);
        byte[] key = withRoom(own.length, before);
        System.arraycopy(own, 0, key, key.length - own.length, own.length);
        return key;
    }

    /** The name in a key that has this many numbers before it. It gives the same keys as the name that it stands for. */
    public static byte[] nameIn(byte[] key, int numbers) {
        return Arrays.copyOfRange(key, 1 + numbers * Long.BYTES, key.length);
    }

    public static long numberIn(byte[] key, int place) {
        return (long) NUMBERS.get(key, 1 + place * Long.BYTES);
    }
}
