package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import io.aggkit.internal.format.Chunk;
import io.aggkit.internal.format.ChunkParser;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import org.jspecify.annotations.Nullable;

/** A row for each JSON value of a chunk. A value may span lines, as a pretty printer writes it. */
public record JsonLinesParser(JsonFactory factory, Projection projection, Envelope envelope) implements ChunkParser {
    @Override
    public Parsed parse(Chunk chunk) {
        return new JsonLines(this, chunk, false).parse();
    }

    @Override
    public @Nullable Parsed parseLast(Chunk rest) {
        return projection.keepsBadRows() ? new JsonLines(this, rest, true).parse() : null;
    }
}
