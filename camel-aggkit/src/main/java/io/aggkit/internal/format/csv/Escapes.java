package io.aggkit.internal.format.csv;

import io.aggkit.internal.format.BlockStream;
import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * FastCSV knows no escape character. So each escaped mark is hidden from it as a character that Unicode keeps for such
 * private use, and comes back in its cell. Before a letter or a digit, as in a path, the escape character is itself.
 */
final class Escapes extends BlockStream {
    private static final int BLOCK = 8192;

    /** U+10FF00 to U+10FF7F stand for ASCII. These are their first two bytes. */
    private static final byte[] LEAD = {(byte) 0xF4, (byte) 0x8F};

    private static final int FIRST_STAND_IN = 0x10FF00;
    private static final int ASCII = 0x80;
    private static final int THIRD_BYTE = 0xBC;
    private static final int SIX_BITS = 6;

    private final InputStream in;
    private final char escape;

    private boolean afterEscape;

    Escapes(InputStream in, char escape) {
        this.in = in;
        this.escape = escape;
    }

    static String restore(String cell) {
        return restore(cell, "");
    }

    /** @param escape is put before each mark that was hidden */
    static String restore(String cell, String escape) {
        if (cell.indexOf(Character.highSurrogate(FIRST_STAND_IN)) < 0) {
            return cell;
        }
        StringBuilder text = new StringBuilder();
        cell.codePoints().forEach(letter -> {
            boolean hidden = letter >= FIRST_STAND_IN && letter < FIRST_STAND_IN + ASCII;
            text.append(hidden ? escape : "").appendCodePoint(hidden ? letter - FIRST_STAND_IN : letter);
        });
        return text.toString();
    }

    @Override
    public ByteArrayInputStream nextBlock() throws IOException {
        byte[] block = in.readNBytes(BLOCK);
        ended = block.length < BLOCK;
        FastByteArrayOutputStream out = new FastByteArrayOutputStream(block.length + 1);
        for (byte next : block) {
            add(next, out);
        }
        if (ended && afterEscape) {
            out.write(escape);
        }
        return new ByteArrayInputStream(out.array, 0, out.length);
    }

    private void add(byte next, FastByteArrayOutputStream out) throws IOException {
        if (!afterEscape) {
            afterEscape = next == escape;
            if (!afterEscape) {
                out.write(next);
            }
            return;
        }
        afterEscape = false;
        if (next < 0 || Character.isLetterOrDigit(next)) {
            out.write(escape);
            out.write(next);
        } else {
            out.write(LEAD);
            out.write(THIRD_BYTE | next >> SIX_BITS);
            out.write(ASCII | (next & ((1 << SIX_BITS) - 1)));
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
