package io.aggkit.internal.result;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Sizes;
import io.aggkit.internal.format.Format;
import io.aggkit.internal.format.TextOutput;
import io.aggkit.internal.format.csv.CsvOutput;
import io.aggkit.internal.format.json.JsonOutput;
import io.aggkit.internal.spill.Workers;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.commons.io.output.ProxyWriter;
import org.apache.commons.io.output.StringBuilderWriter;
import org.jspecify.annotations.Nullable;

/** Writes neighbouring rows as a piece of a text. Any thread may use it. */
record TextPieces(Format format, CsvOutput.Style style, Collection<String> columns) {
    private static final int MOST_ROWS = 4096;
    private static final long MOST_BYTES_OF_ROWS = 2 << 20;
    private static final char LAST_OF_ONE_BYTE = 0xFF;

    /** How many of these rows make a piece. */
    static int rowsPerPiece(Column rows) {
        return rows.size() < 2
                ? 1
                : (int) Math.max(1, Math.min(MOST_ROWS, MOST_BYTES_OF_ROWS / Math.max(1, Sizes.ofOne(rows))));
    }

    /** The pieces of a JSON array lack the {@link #ending}. */
    void write(Column rows, int from, int to, boolean isFirst, Writer text) {
        try {
            TextOutput output = format == Format.CSV
                    ? new CsvOutput(text, isFirst ? style : style.withoutHeader(), columns)
                    : new JsonOutput(text, format == Format.JSONL, isFirst);
            output.writeAll(rows, from, to);
        } catch (IOException e) {
            throw TextOutput.unwritable(format, e);
        }
    }

    String ending() {
        return format == Format.JSON ? "]" : "";
    }

    /** Null if it would take more bytes than there is room for. */
    @Nullable
    String whole(Column rows, long room, Workers workers) {
        int step = rowsPerPiece(rows);
        List<Integer> starts = IntStream.rangeClosed(0, Math.max(0, rows.size() - 1) / step)
                .mapToObj(piece -> piece * step)
                .toList();
        AtomicLong left = new AtomicLong(room);
        try {
            List<String> pieces = new ArrayList<>(workers.map(starts, from -> {
                StringBuilderWriter text = new StringBuilderWriter();
                write(rows, from, from + Math.min(step, rows.size() - from), from == 0, new Bounded(text, left));
                return text.toString();
            }));
            pieces.add(ending());
            // One letter of two bytes doubles the whole string.
            boolean isTooWide = left.get() < room / 2
                    && pieces.stream().anyMatch(piece -> piece.chars().anyMatch(letter -> letter > LAST_OF_ONE_BYTE));
            return isTooWide ? null : String.join("", pieces);
        } catch (RuntimeException e) {
            if (left.get() < 0) {
                return null;
            }
            throw e;
        }
    }

    /** It fails once the writers that share a count have used that up. */
    private static final class Bounded extends ProxyWriter {
        private final AtomicLong left;

        Bounded(Writer text, AtomicLong left) {
            super(text);
            this.left = left;
        }

        @Override
        protected void beforeWrite(int count) throws IOException {
            if (left.addAndGet(-count) < 0) {
                throw new IOException("it is too long for the heap");
            }
        }
    }
}
