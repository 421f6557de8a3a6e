package io.aggkit.internal.result;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.format.Format;
import io.aggkit.internal.format.TextOutput;
import io.aggkit.internal.format.csv.CsvOutput;
import io.aggkit.internal.format.json.JsonOutput;
import io.aggkit.internal.spill.Workers;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.output.StringBuilderWriter;
import org.jspecify.annotations.Nullable;

/** Writes neighbouring rows as a piece of a text. Any thread may use it. */
record TextPieces(Format format, CsvOutput.Style style, Collection<String> columns) {
    static final int ROWS_PER_PIECE = 4096;

    /** A piece of a JSON array has no brackets. */
    String of(Column rows, int from, int to, boolean isFirst) {
        StringBuilderWriter text = new StringBuilderWriter();
        try {
            TextOutput output = format == Format.CSV
                    ? new CsvOutput(text, isFirst ? style : style.withoutHeader(), columns)
                    : new JsonOutput(text, format == Format.JSONL);
            output.writeAll(rows, from, to);
        } catch (IOException e) {
            throw TextOutput.unwritable(format, e);
        }
        return format == Format.JSON
                ? text.getBuilder().substring(1, text.getBuilder().length() - 1)
                : text.toString();
    }

    /** Null if it has more characters than there is room for. */
    @Nullable
    String whole(Column rows, long room, Workers workers) {
        AtomicLong length = new AtomicLong();
        List<Integer> starts = IntStream.rangeClosed(0, Math.max(0, rows.size() - 1) / ROWS_PER_PIECE)
                .mapToObj(piece -> piece * ROWS_PER_PIECE)
                .toList();
        List<String> pieces = workers.map(starts, from -> {
            String piece = length.get() > room
                    ? ""
                    : of(rows, from, from + Math.min(ROWS_PER_PIECE, rows.size() - from), from == 0);
            length.addAndGet(piece.length());
            return piece;
        });
        if (length.get() > room) {
            return null;
        }
        return format == Format.JSON
                ? pieces.stream().collect(Collectors.joining(",", "[", "]"))
                : String.join("", pieces);
    }
}
