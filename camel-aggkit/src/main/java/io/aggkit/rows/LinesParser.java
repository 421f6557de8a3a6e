package io.aggkit.rows;

import io.aggkit.value.Envelope;
import io.aggkit.value.Projection;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** Each line is a row, kept as it is. */
record LinesParser(Projection projection, Envelope envelope) implements ChunkParser {
    @Override
    public Parsed parse(Chunk chunk) {
        Object[] lines = new String(chunk.bytes(), 0, chunk.length(), StandardCharsets.UTF_8)
                .lines()
                .toArray();
        LineOrigin origin = new LineOrigin();
        IntStream.rangeClosed(1, lines.length).forEach(origin::add);
        return new Parsed(projection.project(lines, envelope, origin), origin, lines.length, null);
    }
}
