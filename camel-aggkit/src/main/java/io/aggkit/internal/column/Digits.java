package io.aggkit.internal.column;

/** Reads up to eight decimal digits at once, without a branch for each. */
public final class Digits {
    private static final long ZEROS = 0x3030303030303030L;
    private static final long TO_HIGH_BIT_ABOVE_NINE = 0x7676767676767676L;

    private Digits() {}

    /** Eight bytes, each as the digit that it would be. */
    public static long at(byte[] utf8, int start) {
        return (long) TextColumn.WORDS.get(utf8, start) ^ ZEROS;
    }

    /** How many of the first bytes are digits. */
    public static int count(long digits) {
        return Long.numberOfTrailingZeros(((digits + TO_HIGH_BIT_ABOVE_NINE) | digits) & ShortText.HIGH_BITS)
                / Byte.SIZE;
    }

    /** The number that the first one to eight digits spell: neighbours are joined to pairs, to fours, and to one. */
    public static long value(long digits, int count) {
        long ones = digits << ((Long.BYTES - count) * Byte.SIZE);
        long pairs = (ones * 10 + (ones >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }
}
