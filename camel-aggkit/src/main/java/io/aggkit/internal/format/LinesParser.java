package io.aggkit.internal.format;

import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** Each line is a row, kept as it is. */
public record LinesParser(Projection projection, Envelope envelope) implements ChunkParser {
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
