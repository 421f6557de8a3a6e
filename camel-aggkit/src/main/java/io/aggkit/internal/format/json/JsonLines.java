package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Original;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.Chunk;
import io.aggkit.internal.format.ChunkLines;
import io.aggkit.internal.format.ChunkParser;
import io.aggkit.internal.format.LineOrigin;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parsing of one chunk of JSON lines. If bad rows are set aside, it begins anew below each broken record. */
final class JsonLines {
    private static final String UNFINISHED = "is JSON that does not end";

    private final JsonLinesParser reading;
    private final Projection projection;
    private final Chunk chunk;
    private final boolean isLast;
    private final ChunkLines lines;
    private final JsonRows rows;
    private final LineOrigin origin = new LineOrigin();
    private final Map<Integer, String> unreadable = new HashMap<>();
    /** The lines that are dealt with. */
    private long done;

    private @Nullable String unfinished;

    private record Broken(long line, String problem) {}

    /** @param isLast whether it is known that no chunk follows */
    JsonLines(JsonLinesParser reading, Chunk chunk, boolean isLast) {
        this.reading = reading;
        this.projection = reading.projection();
        this.chunk = chunk;
        this.isLast = isLast;
        this.lines = new ChunkLines(chunk);
        this.rows = new JsonRows(projection);
    }

    ChunkParser.Parsed parse() {
        Broken broken = readFrom(0);
        while (broken != null && setAside(broken)) {
            broken = readFrom(lines.startOf(done + 1));
        }
        Batch batch = rows.toBatch(reading.envelope(), origin);
        if (projection.keepsBadRows()) {
            keepText(origin, lines, done + 1);
            origin.noteUnreadable(unreadable, batch);
        }
        return new ChunkParser.Parsed(batch, origin, done, unfinished);
    }

    private static void keepText(LineOrigin origin, ChunkLines lines, long end) {
        origin.keep(row -> new Original(
                lines.text(origin.lineInChunk(row), origin.lineAfter(row, end)).stripTrailing(), null, Envelope.NONE));
    }

    /** Null if it has come to the end of the chunk. */
    private @Nullable Broken readFrom(int offset) {
        long line = 0;
        try (JsonParser parser = reading.factory().createParser(chunk.bytes(), offset, chunk.length() - offset)) {
            try {
                while (parser.nextToken() != null) {
                    long previous = line;
                    line = done + parser.currentTokenLocation().getLineNr();
                    if (line == previous) {
                        return new Broken(line, "has more than one JSON value");
                    }
                    rows.read(parser);
                    if (rows.lastIsArrayOfObjects()) {
                        throw new BadLine(
                                line, "is an array of objects, but in jsonl each line is one row. Set format=json");
                    }
                    origin.add(line);
                }
                done += parser.currentLocation().getLineNr() - 1L;
                return null;
            } catch (JsonProcessingException e) {
                return stopAt(
                        parser.getParsingContext().inRoot()
                                ? done + parser.currentLocation().getLineNr()
                                : line,
                        e);
            }
        } catch (IOException e) {
            throw Utf8.unreadable(e);
        }
    }

    private @Nullable Broken stopAt(long line, JsonProcessingException e) {
        if (e.getOriginalMessage().contains("end-of-input")) {
            if (isLast) {
                return new Broken(line, UNFINISHED);
            }
            leaveUnfinished(line);
            return null;
        }
        if (!projection.keepsBadRows() || JsonValues.isOfWholeText(e)) {
            throw JsonValues.fault(e, line, projection.conventions().limits());
        }
        return new Broken(line, JsonValues.problemOf(e));
    }

    private void leaveUnfinished(long line) {
        done = line - 1;
        unfinished = UNFINISHED;
    }

    /** False if the record may go on in the next chunk. */
    private boolean setAside(Broken broken) {
        if (!projection.keepsBadRows()) {
            throw new BadLine(broken.line, broken.problem);
        }
        // A whole value may stand before the fault, on the same line.
        boolean isKnown = rows.size() > 0 && origin.lineInChunk(rows.size() - 1) == broken.line;
        rows.truncate(isKnown ? rows.size() - 1 : rows.size());
        String first = lines.text(broken.line, broken.line + 1);
        long next = broken.line + 1;
        if (first.stripTrailing().matches("(?s).*[{\\[,]")) {
            while (lines.has(next) && continues(first, lines.text(next, next + 1))) {
                next++;
            }
            if (!lines.has(next) && !isLast) {
                leaveUnfinished(broken.line);
                return false;
            }
        }
        unreadable.put(rows.size(), broken.problem);
        rows.addBlank();
        if (!isKnown) {
            origin.add(broken.line);
        }
        done = next - 1;
        return true;
    }

    /** The lines of a pretty-printed value go with it, since one of them could pass for a row. */
    private static boolean continues(String first, String line) {
        String content = line.stripLeading();
        return content.isEmpty()
                || content.startsWith("}")
                || content.startsWith("]")
                || line.length() - content.length()
                        > first.length() - first.stripLeading().length();
    }
}
