package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.LineOrigin;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.stage.InputBatch;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of JSON arrays, of those at a path, or of JSON values that follow each other. */
public final class JsonScan implements Scan {
    private static final int BATCH_BYTES = 1 << 20;

    private static final int FIRST_BYTES = 64;

    private final RecordBound bound;
    private final @Nullable KeptBytes kept;
    private final JsonParser parser;
    private final Projection projection;
    private final Envelope envelope;
    private final boolean oneRow;
    private final @Nullable JsonPath path;

    /** The arrays that the current value has shown, until it has the one at the path. */
    private final Set<String> arrays = new LinkedHashSet<>();

    private boolean foundPath;
    private boolean started;
    private boolean readsArrays;
    private boolean inArray;
    private long rows;
    /** Where the rows of the current batch start and end, if their text is kept. */
    private LongArrayList bounds = new LongArrayList();

    /** @param oneRow whether the text is a message's one row, be that an object or an array */
    public JsonScan(
            JsonFactory factory,
            InputStream in,
            @Nullable JsonPath path,
            Projection projection,
            Envelope envelope,
            long rowsBefore,
            boolean oneRow)
            throws IOException {
        int maxRecordSize = projection.conventions().limits().maxRecordSize();
        this.path = path;
        this.bound =
                new RecordBound(oneRow || path != null ? in : holdingRows(in, factory, maxRecordSize), maxRecordSize);
        this.kept = projection.keepsBadRows() ? new KeptBytes(bound) : null;
        this.parser = factory.createParser(kept != null ? kept : bound);
        this.projection = projection;
        this.envelope = envelope;
        this.rows = rowsBefore;
        this.oneRow = oneRow;
    }

    private static InputStream holdingRows(InputStream in, JsonFactory factory, int maxRecordSize) throws IOException {
        byte[] start = in.readNBytes(FIRST_BYTES);
        if (!new String(start, StandardCharsets.ISO_8859_1).stripLeading().startsWith("[")) {
            byte[] more = in.readNBytes(maxRecordSize);
            start = ByteBuffer.allocate(start.length + more.length)
                    .put(start)
                    .put(more)
                    .array();
            JsonPath.requireRows(factory, start, more.length < maxRecordSize);
        }
        return new SequenceInputStream(new ByteArrayInputStream(start), in);
    }

    @Override
    public @Nullable InputBatch next() {
        JsonRows batch = new JsonRows(projection);
        LineOrigin origin = new LineOrigin();
        origin.follow(rows, 0);
        long line = 0;
        bounds = new LongArrayList();
        long lastByte = parser.currentLocation().getByteOffset() + BATCH_BYTES;
        try {
            while (batch.size() < BATCH_ROWS && parser.currentLocation().getByteOffset() < lastByte && toNextRow()) {
                JsonLocation start = parser.currentTokenLocation();
                line = start.getLineNr();
                bound.beginRecord(line);
                forgetEarlierText();
                batch.read(parser);
                if (kept != null) {
                    bounds.add(start.getByteOffset());
                    bounds.add(parser.currentLocation().getByteOffset());
                }
                origin.add(line);
                line = 0;
            }
        } catch (JsonProcessingException e) {
            throw JsonValues.fault(
                    e,
                    line > 0 ? line : parser.currentLocation().getLineNr(),
                    projection.conventions().limits());
        } catch (IOException e) {
            throw Utf8.unreadable(e);
        }
        rows += batch.size();
        if (kept != null) {
            origin.keep(kept.rowsAt(bounds));
        }
        return batch.size() == 0 ? null : new InputBatch(batch.toBatch(envelope, origin), null);
    }

    private void forgetEarlierText() {
        if (kept != null && bounds.isEmpty()) {
            kept.forgetBefore(parser.currentTokenLocation().getByteOffset());
        }
    }

    private boolean toNextRow() throws IOException {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            if (inArray && token != JsonToken.END_ARRAY) {
                return true;
            }
            if (inArray) {
                inArray = false;
            } else if (path != null) {
                inArray = reaches(path, token);
            } else {
                readsArrays |= !started && !oneRow && token == JsonToken.START_ARRAY;
                started = true;
                if (!readsArrays) {
                    return true;
                }
                if (token != JsonToken.START_ARRAY) {
                    throw new BadLine(
                            parser.currentTokenLocation().getLineNr(),
                            "follows the end of the array. For a row on each line, set format=jsonl");
                }
                inArray = true;
            }
        }
        return false;
    }

    /** Takes a token outside the rows, and tells whether it begins them. */
    private boolean reaches(JsonPath wanted, JsonToken token) {
        bound.beginRecord(parser.currentTokenLocation().getLineNr());
        forgetEarlierText();
        if (token == JsonToken.START_ARRAY) {
            String here = JsonPath.at(parser);
            JsonPath.note(here, arrays);
            foundPath |= wanted.is(here);
            return wanted.is(here);
        }
        if (parser.getParsingContext().inRoot()) {
            if (!foundPath) {
                throw wanted.notAmong(arrays, parser.currentTokenLocation().getLineNr());
            }
            foundPath = false;
            arrays.clear();
        }
        return false;
    }

    @Override
    public long bytesRead() {
        return parser.currentLocation().getByteOffset();
    }

    @Override
    public void close() {
        Utf8.close(parser);
    }
}
