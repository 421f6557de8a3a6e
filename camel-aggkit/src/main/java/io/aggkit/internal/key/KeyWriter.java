package io.aggkit.internal.key;

import io.aggkit.internal.column.Digits;
import io.aggkit.internal.column.ShortText;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;

/**
 * Lays keys out as words, for the tables in memory. A text is a length byte, then its UTF-8, padded to whole words. Parts
 * carry their length, so a tuple is never ambiguous. Nothing that is stored depends on this layout.
 */
final class KeyWriter extends KeySpelling {
    private static final long[] NO_WORDS = {};
    private static final int EIGHT_DIGITS = 100_000_000;
    private static final int MISSING = 0;
    private static final int LONGEST_SHORT_TEXT = 250;
    private static final int LIST = 252;
    private static final int MAP = 253;
    private static final int END = 254;
    private static final int LONG_TEXT = 255;

    long[] words = NO_WORDS;
    int size;

    KeyWriter(Conventions conventions, boolean byInstant) {
        super(conventions, byInstant);
    }

    @Override
    protected void mark(Mark mark) {
        word(
                switch (mark) {
                    case MISSING -> MISSING;
                    case LIST -> LIST;
                    case MAP -> MAP;
                    case END -> END;
                });
    }

    @Override
    protected void utf8(byte[] text) {
        bytes(Arrays.copyOf(text, text.length + TextColumn.PADDING), 0, text.length);
    }

    @Override
    protected void text(String text) {
        if (text.length() > LONGEST_SHORT_TEXT || !ascii(text)) {
            super.text(text);
        }
    }

    @Override
    public void integer(long value) {
        long word = ShortText.ofInteger(value);
        if (word != ShortText.NONE) {
            word(word);
        } else if (value > 0 && value < (long) EIGHT_DIGITS * EIGHT_DIGITS) {
            byte[] digits = new byte[2 * Long.BYTES + TextColumn.PADDING];
            long high = Digits.of((int) (value / EIGHT_DIGITS));
            TextColumn.WORDS.set(digits, 0, high | Digits.ZEROS);
            TextColumn.WORDS.set(digits, Long.BYTES, Digits.of((int) (value % EIGHT_DIGITS)) | Digits.ZEROS);
            int zeros = Long.numberOfTrailingZeros(high) / Byte.SIZE;
            bytes(digits, zeros, 2 * Long.BYTES - zeros);
        } else {
            text(Long.toString(value));
        }
    }

    private boolean ascii(String text) {
        int length = text.length();
        reserve(length / Long.BYTES + 1);
        int end = size;
        long word = length + 1L;
        int all = 0;
        for (int i = 0; i < length; i++) {
            int shift = (i + 1) % Long.BYTES * Byte.SIZE;
            if (shift == 0) {
                words[end++] = word;
                word = 0;
            }
            char c = text.charAt(i);
            all |= c;
            word |= (long) c << shift;
        }
        words[end++] = word;
        size = all < 0x80 ? end : size;
        return all < 0x80;
    }

    @Override
    public boolean ascii(byte[] utf8, int start, int length) {
        int before = size;
        if ((bytes(utf8, start, length) & ShortText.HIGH_BITS) != 0) {
            size = before;
            return false;
        }
        return true;
    }

    /** Gives the bytes' words ORed together. */
    private long bytes(byte[] utf8, int start, int length) {
        reserve(length / Long.BYTES + 2);
        long all = 0;
        int done = 0;
        if (length > LONGEST_SHORT_TEXT) {
            words[size++] = (long) length << Byte.SIZE | LONG_TEXT;
        } else {
            done = Math.min(length, ShortText.LONGEST);
            all = (long) TextColumn.WORDS.get(utf8, start) & ((1L << (done * Byte.SIZE)) - 1);
            words[size++] = all << Byte.SIZE | (length + 1);
        }
        for (; done < length; done += Long.BYTES) {
            long word = (long) TextColumn.WORDS.get(utf8, start + done);
            word &= -1L >>> ((Long.BYTES - Math.min(length - done, Long.BYTES)) * Byte.SIZE);
            all |= word;
            words[size++] = word;
        }
        return all;
    }

    void word(long word) {
        reserve(1);
        words[size++] = word;
    }

    void reserve(int more) {
        if (size + more > words.length) {
            words = Arrays.copyOf(words, Math.max(size + more, words.length * 2));
        }
    }

    /** Where a part of the key that begins at {@code start} begins. */
    static int startOfPart(long[] words, int start, int part) {
        int at = start;
        for (int skipped = 0, open = 0; skipped < part; skipped += open == 0 ? 1 : 0) {
            int code = (int) words[at] & 0xFF;
            open += code == LIST || code == MAP ? 1 : code == END ? -1 : 0;
            at += wordsOfPart(words[at]);
        }
        return at;
    }

    /** The {@linkplain TextColumn#cell cell} of a text whose words, with this first one, have been copied to an offset. */
    static long cellOf(long head, int offset) {
        int code = (int) head & 0xFF;
        if (code == MISSING) {
            return TextColumn.MISSING;
        }
        return code == LONG_TEXT
                ? TextColumn.cell(offset + Long.BYTES, (int) (head >>> Byte.SIZE))
                : TextColumn.cell(offset + 1, code - 1);
    }

    static int wordsOfPart(long head) {
        int code = (int) head & 0xFF;
        if (code == LONG_TEXT) {
            return 1 + ((int) (head >>> Byte.SIZE) + ShortText.LONGEST) / Long.BYTES;
        }
        return code == MISSING || code >= LIST ? 1 : 1 + (code - 1) / Long.BYTES;
    }
}
