package io.aggkit.rows;

import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Shows a chunk to the CSV parser as one char for each byte, so that a place in the parser's buffer is a place in the
 * chunk and no cell has to be copied. UTF-8 allows that, since no part of a letter looks like a delimiter. An empty
 * line follows the chunk: if the parser does not report it, the chunk ended inside quotes.
 */
final class ByteChars extends Reader {
    final Chunk chunk;
    /** The buffer that was filled last, and what turns a place in it into one in the chunk. */
    char @Nullable [] buffer;

    int shift;

    private final CharsetDecoder widener = StandardCharsets.ISO_8859_1.newDecoder();
    private final ByteBuffer bytes;
    private int lineFeedsLeft;

    ByteChars(Chunk chunk) {
        this.chunk = chunk;
        this.bytes = ByteBuffer.wrap(chunk.bytes(), 0, chunk.length());
        this.lineFeedsLeft = chunk.bytes()[chunk.length() - 1] == '\r' ? 2 : 1;
    }

    @Override
    public int read(char[] target, int offset, int length) {
        int start = bytes.position();
        if (bytes.hasRemaining()) {
            buffer = target;
            shift = start - offset;
            widener.decode(bytes, CharBuffer.wrap(target, offset, length), false);
            return bytes.position() - start;
        }
        if (lineFeedsLeft == 0) {
            return -1;
        }
        buffer = null;
        target[offset] = '\n';
        lineFeedsLeft--;
        return 1;
    }

    @Override
    public void close() {}
}
