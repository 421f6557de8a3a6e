package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.Chunk;
import io.aggkit.internal.format.ChunkParser;
import io.aggkit.internal.format.LineOrigin;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import java.io.IOException;

/** A row for each JSON value of a chunk. A value may span lines, as a pretty printer writes it. */
public record JsonLinesParser(JsonFactory factory, Projection projection, Envelope envelope) implements ChunkParser {
    @Override
    public Parsed parse(Chunk chunk) {
        JsonRows rows = new JsonRows(projection);
        LineOrigin origin = new LineOrigin();
        long line = 0;
        try (JsonParser parser = factory.createParser(chunk.bytes(), 0, chunk.length())) {
            try {
                while (parser.nextToken() != null) {
                    long previous = line;
                    line = parser.currentTokenLocation().getLineNr();
                    if (line == previous) {
                        throw new BadLine(line, "has more than one JSON value");
                    }
                    rows.read(parser);
                    if (rows.lastIsArrayOfObjects()) {
                        throw new BadLine(
                                line, "is an array of objects, but in jsonl each line is one row. Set format=json");
                    }
                    origin.add(line);
                }
                return new Parsed(
                        rows.toBatch(envelope, origin),
                        origin,
                        parser.currentLocation().getLineNr() - 1L,
                        null);
            } catch (JsonProcessingException e) {
                long start = parser.getParsingContext().inRoot()
                        ? parser.currentTokenLocation().getLineNr()
                        : line;
                if (!e.getOriginalMessage().contains("end-of-input")) {
                    throw JsonValues.fault(e, start, projection.conventions().limits());
                }
                return new Parsed(rows.toBatch(envelope, origin), origin, start - 1, "is JSON that does not end");
            }
        } catch (IOException e) {
            throw Utf8.unreadable(e);
        }
    }
}
