package io.aggkit.internal.format;

import io.aggkit.internal.column.ShortText;
import io.aggkit.internal.column.TextColumn;
import java.util.Arrays;

/**
 * Whole lines of UTF-8, the last one with its line end. The array has {@link #SPARE} bytes more.
 */
@SuppressWarnings("ArrayRecordComponent")
public // never compared
record Chunk(byte[] bytes, int length) {
    /** Room for a last line feed, and for reading a word at a time. */
    static final int SPARE = 1 + TextColumn.PADDING;

    /** This chunk from an offset on, and then the next. */
    Chunk join(int from, Chunk next) {
        int own = length - from;
        byte[] joined = Arrays.copyOfRange(bytes, from, length + next.length + SPARE);
        System.arraycopy(next.bytes, 0, joined, own, next.length);
        return new Chunk(joined, own + next.length);
    }

    static boolean endsLine(byte[] bytes, int at) {
        return bytes[at] == '\n' || (bytes[at] == '\r' && (at + 1 == bytes.length || bytes[at + 1] != '\n'));
    }

    /** Whether one of eight bytes is a carriage return or below. */
    private static boolean mayEndLine(long word) {
        return ((word - 0x0E0E0E0E0E0E0E0EL) & ~word & ShortText.HIGH_BITS) != 0;
    }

    /** Where a line starts, counted from 1; the length if there are fewer. */
    public static int startOfLine(byte[] bytes, int length, long line) {
        return startOfLine(bytes, length, 0, line);
    }

    /** The same, where the first line starts at this offset. */
    public static int startOfLine(byte[] bytes, int length, int from, long line) {
        int at = from;
        for (long passed = 1; passed < line && at < length; at++) {
            while (at + Long.BYTES < length && !mayEndLine((long) TextColumn.WORDS.get(bytes, at))) {
                at += Long.BYTES;
            }
            passed += endsLine(bytes, at) ? 1 : 0;
        }
        return at;
    }

    public static long lineAt(byte[] bytes, int offset) {
        long line = 1;
        for (int at = 0; at < offset; at++) {
            line += endsLine(bytes, at) ? 1 : 0;
        }
        return line;
    }
}
