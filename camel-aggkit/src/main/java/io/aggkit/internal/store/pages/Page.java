package io.aggkit.internal.store.pages;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.state.StoredValue;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Entries one after another. A key leaves out what it shares with the one before. Journals and runs both hold these. */
final class Page {
    private static final int LONGEST_KEY = 128;

    private Page() {}

    static final class Writer {
        private Encoder out = new Encoder();
        private byte[] lastKey = new byte[0];

        void add(byte[] key, StoredValue value) {
            int shared = Math.max(0, Arrays.mismatch(key, lastKey));
            out.writeLong(shared);
            out.writeLong(key.length - shared);
            out.writeRaw(key, shared, key.length - shared);
            out.writeLong(value.isGone() ? -1 : value.bytes().length);
            out.writeRaw(value.bytes(), 0, value.bytes().length);
            lastKey = key;
        }

        int size() {
            return out.size();
        }

        /** The page so far. A new one begins. */
        byte[] take() {
            byte[] page = out.toBytes();
            out = new Encoder();
            lastKey = new byte[0];
            return page;
        }
    }

    static final class Reader {
        private final Decoder in;
        private final byte[] key = new byte[LONGEST_KEY];
        private int keyLength;
        private int unreadBytes;
        private boolean gone;

        Reader(byte[] page) {
            this.in = new Decoder(page);
        }

        boolean next() {
            in.skip(unreadBytes);
            unreadBytes = 0;
            if (!in.hasMore()) {
                return false;
            }
            int shared = in.readBelow(keyLength + 1);
            keyLength = shared + in.readBelow(LONGEST_KEY - shared + 1);
            in.readRaw(key, shared, keyLength - shared);
            long length = in.readLong();
            gone = length < 0;
            unreadBytes = gone ? 0 : (int) length;
            return true;
        }

        int compareKey(byte[] other) {
            return Arrays.compareUnsigned(key, 0, keyLength, other, 0, other.length);
        }

        byte[] key() {
            return Arrays.copyOf(key, keyLength);
        }

        /** Once for each entry at most. */
        StoredValue value() {
            byte[] bytes = new byte[unreadBytes];
            in.readRaw(bytes, 0, unreadBytes);
            unreadBytes = 0;
            return gone ? StoredValue.GONE : StoredValue.of(bytes);
        }
    }

    /** In a sorted page; null if the key is not there. */
    static @Nullable StoredValue find(byte[] page, byte[] key) {
        for (Reader entries = new Reader(page); entries.next(); ) {
            int order = entries.compareKey(key);
            if (order >= 0) {
                return order == 0 ? entries.value() : null;
            }
        }
        return null;
    }
}
