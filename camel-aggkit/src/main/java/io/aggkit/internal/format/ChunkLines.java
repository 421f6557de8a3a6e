package io.aggkit.internal.format;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The lines of a chunk by their numbers, from 1. It looks for their starts when it is first asked. */
public final class ChunkLines {
    private final Chunk chunk;
    private @Nullable IntArrayList starts;

    public ChunkLines(Chunk chunk) {
        this.chunk = chunk;
    }

    /** Where a line starts; the chunk's length if there are fewer. */
    public int startOf(long line) {
        if (starts == null) {
            starts = new IntArrayList();
            for (int at = 0; at < chunk.length(); at = Chunk.startOfLine(chunk.bytes(), chunk.length(), at, 2)) {
                starts.add(at);
            }
        }
        return line > starts.size() ? chunk.length() : starts.getInt((int) line - 1);
    }

    public boolean has(long line) {
        return startOf(line) < chunk.length();
    }

    /** The lines from one up to, but without, another, and without the line ends after the last. */
    public String text(long from, long to) {
        int start = startOf(from);
        int end = startOf(to);
        while (end > start && (chunk.bytes()[end - 1] == '\n' || chunk.bytes()[end - 1] == '\r')) {
            end--;
        }
        return new String(chunk.bytes(), start, end - start, StandardCharsets.UTF_8);
    }
}
