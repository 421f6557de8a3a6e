package io.aggkit.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts a stream after line ends. Whether a record ends there too is a guess, which {@link ChunkScan} checks. */
final class Chunker implements Chunks {
    private static final int FIRST_BYTES = 2048;

    private final InputStream in;
    private final int chunkBytes;
    private final int maxRecordSize;
    private byte[] rest = new byte[0];
    private int wanted;
    private boolean ended;
    private boolean areLarge;

    Chunker(InputStream in, int chunkBytes, int maxRecordSize) {
        this.in = in;
        this.chunkBytes = Math.min(chunkBytes, maxRecordSize);
        this.maxRecordSize = maxRecordSize;
        this.wanted = Math.min(FIRST_BYTES, this.chunkBytes);
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    @Override
    public @Nullable Supplier<Chunk> next() throws IOException {
        byte[] bytes = rest;
        int length = rest.length;
        for (int more = wanted; !ended; more = Math.min(length, maxRecordSize + 1 - length) + 1) {
            bytes = Arrays.copyOf(bytes, length + more + Chunk.SPARE);
            int read = in.readNBytes(bytes, length, more);
            length += read;
            ended = read < more;
            int cut = ended ? length : afterLastLineEnd(bytes, length);
            if ((cut == 0 || cut > maxRecordSize) && Chunk.startOfLine(bytes, length, 2) > maxRecordSize + 1L) {
                throw BadLine.overLimit(1, "is longer than", "maxRecordSize", maxRecordSize);
            }
            if (cut > 0) {
                rest = Arrays.copyOfRange(bytes, cut, length);
                wanted = (int) Math.min(wanted * 8L, chunkBytes);
                if (ended && !Chunk.endsLine(bytes, cut - 1)) {
                    bytes[cut++] = '\n';
                }
                areLarge = cut > 2L * chunkBytes;
                Chunk chunk = new Chunk(bytes, cut);
                return () -> chunk;
            }
        }
        return null;
    }

    @Override
    public boolean areLarge() {
        return areLarge;
    }

    /** A carriage return at the very end may yet get its line feed. */
    private static int afterLastLineEnd(byte[] bytes, int length) {
        int cut = bytes[length - 1] == '\r' ? length - 1 : length;
        while (cut > 0 && bytes[cut - 1] != '\n' && bytes[cut - 1] != '\r') {
            cut--;
        }
        return cut;
    }
}
