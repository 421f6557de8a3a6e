package io.aggkit.internal.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts a file into ranges of bytes. The chunk of a range is the lines that begin in it, and is read by the thread that parses it. */
final class FileChunks implements Chunks {
    /** A line that ends further behind its range takes a second read. */
    private static final int USUAL_LINE_BYTES = 1024;

    private final FileText text;
    private final int chunkBytes;
    private final int maxRecordSize;
    private final Deque<byte[]> spare = new ConcurrentLinkedDeque<>();
    private long position;

    FileChunks(FileText text, int chunkBytes, int maxRecordSize) {
        this.text = text;
        this.chunkBytes = Math.min(chunkBytes, maxRecordSize);
        this.maxRecordSize = maxRecordSize;
        this.position = text.offset();
    }

    @Override
    public boolean hasEnded() {
        return position == text.end();
    }

    @Override
    public @Nullable Supplier<Chunk> next() {
        long from = position;
        position = Math.min(text.end(), from + chunkBytes);
        long to = position;
        return from == to
                ? null
                : () -> {
                    try {
                        return read(from == text.offset() ? from : firstLineIn(from, to), to);
                    } catch (IOException e) {
                        throw Utf8.unreadable(e);
                    }
                };
    }

    @Override
    public void recycle(Chunk chunk) {
        if (chunk.bytes().length == usualSize()) {
            spare.push(chunk.bytes());
        }
    }

    private int usualSize() {
        return chunkBytes + USUAL_LINE_BYTES + Chunk.SPARE;
    }

    /** Gives how many bytes there were. */
    private int fill(byte[] bytes, int from, int to, long start) throws IOException {
        int length = (int) Math.min(to, text.end() - start);
        for (int at = from; at < length; ) {
            int read = text.file().channel().read(ByteBuffer.wrap(bytes, at, length - at), start + at);
            if (read < 0) {
                throw new IOException("the file has become shorter");
            }
            at += read;
        }
        return length;
    }

    /** Where the first line of a range begins; its end if none does. */
    private long firstLineIn(long from, long to) throws IOException {
        byte[] bytes = new byte[USUAL_LINE_BYTES];
        for (long start = from - 1; start < to - 1; start += bytes.length - 1) {
            int end = afterLineEnd(bytes, 0, fill(bytes, 0, bytes.length, start));
            if (end >= 0) {
                return Math.min(to, start + end);
            }
        }
        return to;
    }

    /** The place after the first line end from here on, or -1. A carriage return at the very end may yet get its line feed. */
    private static int afterLineEnd(byte[] bytes, int from, int length) {
        for (int at = from; at < length; at++) {
            if (bytes[at] == '\n' || (bytes[at] == '\r' && at + 1 < length && bytes[at + 1] != '\n')) {
                return at + 1;
            }
        }
        return -1;
    }

    private Chunk read(long start, long to) throws IOException {
        int own = (int) (to - start);
        if (own == 0) {
            return new Chunk(new byte[Chunk.SPARE], 0);
        }
        byte[] bytes = Objects.requireNonNullElseGet(spare.poll(), () -> new byte[usualSize()]);
        int length = fill(bytes, 0, own + USUAL_LINE_BYTES, start);
        int end = afterLineEnd(bytes, own - 1, length);
        while (end < 0 && start + length < text.end() && length - own <= maxRecordSize) {
            bytes = Arrays.copyOf(bytes, 2 * length + Chunk.SPARE);
            length = fill(bytes, length, 2 * length, start);
            end = afterLineEnd(bytes, own - 1, length);
        }
        if (end < 0) {
            bytes[length] = '\n';
            end = length + 1;
        }
        if (end > maxRecordSize) {
            long lastLine = Chunk.lineAt(bytes, own - 1);
            if (end - Chunk.startOfLine(bytes, end, lastLine) > maxRecordSize + 1L) {
                throw BadLine.overLimit(lastLine, "is longer than", "maxRecordSize", maxRecordSize);
            }
        }
        text.file().afterRead(own);
        return new Chunk(bytes, end);
    }
}
