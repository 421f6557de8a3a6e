package io.aggkit.internal.format.csv;

import io.aggkit.internal.format.Chunk;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Shows a chunk to the CSV parser as one char for each byte, so that a place in the parser's buffer is a place in the
 * chunk and no cell has to be copied. UTF-8 allows that, since no part of a letter looks like a delimiter. One more
 * line follows the chunk: if the parser does not report it as a record, the chunk ended inside quotes.
 */
final class ByteChars extends Reader {
    /** An ordinary record, since a rare kind would make the compiler slow the parser down for all. */
    private static final String LAST_LINE = "x\n";

    final Chunk chunk;
    /** The buffer that was filled last, and what turns a place in it into one in the chunk. */
    char @Nullable [] buffer;

    int shift;

    private final CharsetDecoder widener = StandardCharsets.ISO_8859_1.newDecoder();
    private final ByteBuffer bytes;
    private int givenOfLastLine;

    ByteChars(Chunk chunk) {
        this.chunk = chunk;
        this.bytes = ByteBuffer.wrap(chunk.bytes(), 0, chunk.length());
    }

    /** For a new parser, which begins at this place in the chunk. */
    void restartAt(int offset) {
        bytes.position(offset);
        givenOfLastLine = 0;
    }

    @Override
    public int read(char[] target, int offset, int length) {
        int start = bytes.position();
        buffer = target;
        shift = start - offset;
        if (bytes.hasRemaining()) {
            widener.decode(bytes, CharBuffer.wrap(target, offset, length), false);
            return bytes.position() - start;
        }
        if (givenOfLastLine == LAST_LINE.length()) {
            return -1;
        }
        shift += givenOfLastLine;
        target[offset] = LAST_LINE.charAt(givenOfLastLine++);
        return 1;
    }

    @Override
    public void close() {}
}
