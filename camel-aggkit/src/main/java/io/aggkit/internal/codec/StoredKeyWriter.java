package io.aggkit.internal.codec;

import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.key.KeySpelling;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;

/**
 * Lays a key out as it is stored. Stored groups, identities and Kafka's partitions depend on every byte. A text is its
 * length plus one in a byte, or a word with its length, then its UTF-8; all is padded to little-endian words.
 */
final class StoredKeyWriter extends KeySpelling {
    private static final int LONGEST_SHORT_TEXT = 250;
    private static final int LONG_TEXT = 255;

    private byte[] bytes = new byte[4 * Long.BYTES];
    private int size;

    StoredKeyWriter(Conventions conventions, boolean byInstant) {
        super(conventions, byInstant);
    }

    @Override
    protected void mark(Mark mark) {
        add(
                switch (mark) {
                    case MISSING -> 0;
                    case LIST -> 252;
                    case MAP -> 253;
                    case END -> 254;
                },
                Long.BYTES,
                bytes,
                0,
                0);
    }

    @Override
    protected void utf8(byte[] text) {
        add(text, 0, text.length);
    }

    @Override
    public boolean ascii(byte[] utf8, int start, int length) {
        for (int at = start; at < start + length; at++) {
            if (utf8[at] < 0) {
                return false;
            }
        }
        add(utf8, start, length);
        return true;
    }

    private void add(byte[] utf8, int start, int length) {
        boolean isLong = length > LONGEST_SHORT_TEXT;
        add(isLong ? (long) length << Byte.SIZE | LONG_TEXT : length + 1, isLong ? Long.BYTES : 1, utf8, start, length);
    }

    private void add(long head, int headBytes, byte[] utf8, int start, int length) {
        int end = (size + headBytes + length + Long.BYTES - 1) & -Long.BYTES;
        bytes = end > bytes.length ? Arrays.copyOf(bytes, 2 * end) : bytes;
        TextColumn.WORDS.set(bytes, end - Long.BYTES, 0L);
        TextColumn.WORDS.set(bytes, size, head);
        System.arraycopy(utf8, start, bytes, size + headBytes, length);
        size = end;
    }

    /** The words since the last call. */
    long[] take() {
        long[] words = new long[size / Long.BYTES];
        for (int word = 0; word < words.length; word++) {
            words[word] = (long) TextColumn.WORDS.get(bytes, word * Long.BYTES);
        }
        size = 0;
        return words;
    }
}
