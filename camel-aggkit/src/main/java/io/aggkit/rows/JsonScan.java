package io.aggkit.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.aggkit.operator.Plan;
import io.aggkit.value.Envelope;
import io.aggkit.value.Projection;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The rows of a JSON array, or of JSON values that follow each other. */
final class JsonScan implements Scan {
    private static final int BATCH_BYTES = 1 << 20;

    private final RecordBound bound;
    private final JsonParser parser;
    private final Projection projection;
    private final Envelope envelope;
    private final boolean oneRow;
    private boolean started;
    private boolean inArray;
    private long rows;
    private long values;

    /** @param oneRow whether the text is a message's one row, be that an object or an array */
    JsonScan(
            JsonFactory factory,
            InputStream in,
            Projection projection,
            Envelope envelope,
            long rowsBefore,
            boolean oneRow)
            throws IOException {
        this.bound = new RecordBound(in, projection.conventions().limits().maxRecordSize());
        this.parser = factory.createParser(bound);
        this.projection = projection;
        this.envelope = envelope;
        this.rows = rowsBefore;
        this.oneRow = oneRow;
    }

    @Override
    public Plan.@Nullable Ahead next() {
        JsonRows batch = new JsonRows(projection);
        LineOrigin origin = new LineOrigin();
        origin.follow(rows, 0);
        long line = 0;
        long lastByte = parser.currentLocation().getByteOffset() + BATCH_BYTES;
        try {
            while (batch.size() < ObjectScan.BATCH_ROWS
                    && parser.currentLocation().getByteOffset() < lastByte
                    && toNextRow()) {
                line = parser.currentTokenLocation().getLineNr();
                bound.beginRecord(line);
                batch.read(parser);
                origin.add(line);
                line = 0;
                values++;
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
        return batch.size() == 0 ? null : new Plan.Ahead(batch.toBatch(envelope, origin), null);
    }

    private boolean toNextRow() throws IOException {
        JsonToken token = parser.nextToken();
        if (!started && !oneRow && token == JsonToken.START_ARRAY) {
            inArray = true;
            token = parser.nextToken();
        }
        started = true;
        if (token == JsonToken.END_ARRAY && parser.nextToken() != null) {
            throw new BadLine(
                    parser.currentTokenLocation().getLineNr(),
                    "follows the end of the array. For a row on each line, set format=jsonl");
        }
        if (token == null && values == 1 && !inArray && !oneRow) {
            throw Bodies.singleRow("one JSON value, not an array");
        }
        return token != null && token != JsonToken.END_ARRAY;
    }

    @Override
    public void close() {
        Utf8.close(parser);
    }
}
