package io.aggkit.internal.column;

import org.jspecify.annotations.Nullable;

/** A text of up to seven ASCII characters in one word: its length plus one in the lowest byte, then the characters. */
public final class ShortText {
    /** For a value that needs more than a word. */
    public static final long NONE = -1;

    static final long MISSING = 0;
    public static final int LONGEST = 7;
    public static final long HIGH_BITS = 0x8080808080808080L;
    private static final int SEVEN_DIGITS = 10_000_000;

    private ShortText() {}

    static long of(@Nullable Object value) {
        if (value instanceof String text && text.length() <= LONGEST) {
            long word = 0;
            int all = 0;
            for (int i = text.length() - 1; i >= 0; i--) {
                all |= text.charAt(i);
                word = (word | text.charAt(i)) << Byte.SIZE;
            }
            return all < 0x80 ? word | (text.length() + 1) : NONE;
        }
        if (value instanceof Integer || value instanceof Long) {
            return ofInteger(((Number) value).longValue());
        }
        return value == null ? MISSING : NONE;
    }

    public static long ofInteger(long value) {
        if (value < 0 || value >= SEVEN_DIGITS) {
            return NONE;
        }
        long digits = Digits.of((int) value);
        int zeros = Math.min(LONGEST, Long.numberOfTrailingZeros(digits) / Byte.SIZE);
        return (digits | Digits.ZEROS) >>> (zeros * Byte.SIZE) << Byte.SIZE | (Long.BYTES + 1 - zeros);
    }
}
