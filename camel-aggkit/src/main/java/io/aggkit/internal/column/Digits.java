package io.aggkit.internal.column;

/** Reads up to eight decimal digits at once, without a branch for each. */
public final class Digits {
    public static final long ZEROS = 0x3030303030303030L;
    private static final long TO_HIGH_BIT_ABOVE_NINE = 0x7676767676767676L;

    private Digits() {}

    /** Eight bytes, each as the digit that it would be. */
    public static long at(byte[] utf8, int start) {
        return (long) TextColumn.WORDS.get(utf8, start) ^ ZEROS;
    }

    /** The eight digits of a number below 100,000,000: it is cut into fours, pairs and ones. */
    public static long of(int value) {
        long fours = value / 10_000 | (long) (value % 10_000) << Integer.SIZE;
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
        long pairs = (fours - 100 * hundreds) << 16 | hundreds;
        long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
        return (pairs - 10 * tens) << Byte.SIZE | tens;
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
