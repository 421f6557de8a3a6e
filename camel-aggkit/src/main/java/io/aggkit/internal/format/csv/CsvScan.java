package io.aggkit.internal.format.csv;

import io.aggkit.AggkitException;
import io.aggkit.internal.format.ChunkScan;
import io.aggkit.internal.format.Lookahead;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.stage.InputBatch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV text. It stays a few rows behind the parser, so that it can mark a footer before handing it on. */
final class CsvScan implements Scan {
    private final ChunkScan chunks;
    private final CsvParser parser;
    private final CsvLayout layout;
    private final Lookahead<ChunkScan.Piece> ahead;
    private boolean looksForFooter;
    private ChunkScan.@Nullable Piece lastWithRows;

    /** @param oneRow whether the text is a message's one row, which is no footer */
    CsvScan(ChunkScan chunks, CsvParser parser, CsvLayout layout, boolean oneRow) {
        this.chunks = chunks;
        this.parser = parser;
        this.layout = layout;
        this.ahead = new Lookahead<>(chunks::nextPiece);
        this.looksForFooter = !oneRow && layout.options().footerLines() != 0;
    }

    @Override
    public @Nullable InputBatch next() {
        int following = ahead.items.stream().skip(1).mapToInt(CsvScan::rowsOf).sum();
        while (following < CsvFooter.LAST_ROWS) {
            ChunkScan.Piece piece = ahead.pull();
            if (piece == null) {
                break;
            }
            if (looksForFooter) {
                markAboveHeaders(piece);
            }
            following += ahead.items.size() > 1 ? rowsOf(piece) : 0;
        }
        if (ahead.hasEnded()) {
            parser.requireColumns();
            if (looksForFooter) {
                looksForFooter = false;
                markFooter();
            }
        }
        ChunkScan.Piece piece = ahead.poll();
        if (piece != null) {
            markSubtotals(piece);
        }
        if (piece == null || !piece.ahead().input().findings().hasFooter()) {
            return piece == null ? null : piece.ahead();
        }
        // Only the filter can tell whether such a row is used.
        piece.ahead().input().findings().marks.clear();
        return new InputBatch(piece.ahead().input(), null);
    }

    private static int rowsOf(ChunkScan.Piece piece) {
        return piece.ahead().input().size();
    }

    private void markAboveHeaders(ChunkScan.Piece piece) {
        RecordCursor records = new RecordCursor(piece.chunk(), layout);
        for (int rowsBefore : piece.origin().headers.toIntArray()) {
            ChunkScan.Piece owner = rowsBefore > 0 ? piece : lastWithRows;
            if (owner != null) {
                int row = (rowsBefore > 0 ? rowsBefore : rowsOf(owner)) - 1;
                CsvLine line = recordOf(owner, row, rowsBefore > 0 ? records : new RecordCursor(owner.chunk(), layout));
                CsvFooter.findAboveHeader(line, layout).ifPresent(fault -> mark(owner, row, fault));
            }
        }
        lastWithRows = rowsOf(piece) > 0 ? piece : lastWithRows;
    }

    private static CsvLine recordOf(ChunkScan.Piece piece, int row, RecordCursor records) {
        return records.at(piece.origin().lineInChunk(row), piece.origin().line(row));
    }

    private static void mark(ChunkScan.Piece piece, int row, AggkitException fault) {
        piece.ahead().input().findings().noteFooter(piece.origin().row(row), fault);
    }

    private void markSubtotals(ChunkScan.Piece piece) {
        for (CsvLine total : layout.subtotals()) {
            for (int row = 0; row < rowsOf(piece) && piece.origin().line(row) <= total.number(); row++) {
                if (piece.origin().line(row) == total.number()) {
                    mark(piece, row, CsvFooter.faultOfSubtotal(total));
                }
            }
        }
    }

    private void markFooter() {
        List<CsvLine> lines = new ArrayList<>();
        List<Consumer<AggkitException>> markers = new ArrayList<>();
        for (Iterator<ChunkScan.Piece> pieces = ahead.items.descendingIterator();
                pieces.hasNext() && lines.size() < CsvFooter.LAST_ROWS; ) {
            ChunkScan.Piece piece = pieces.next();
            RecordCursor records = new RecordCursor(piece.chunk(), layout);
            int first = Math.max(0, rowsOf(piece) - (CsvFooter.LAST_ROWS - lines.size()));

            for (int row = first; row < rowsOf(piece); row++) {
                int place = row;
                lines.add(row - first, recordOf(piece, row, records));
                markers.add(row - first, fault -> mark(piece, place, fault));
            }
        }
        CsvFooter.find(lines, layout)
                .forEach((place, fault) -> markers.get(place).accept(fault));
    }

    @Override
    public List<String> columns() {
        return layout.names();
    }

    @Override
    public Map<Option, String> settings() {
        Map<Option, String> settings = new LinkedHashMap<>(layout.settingsOfHeader());
        settings.put(Option.DELIMITER, layout.delimiter());
        return settings;
    }

    @Override
    public boolean mayWiden() {
        return layout.names().size() < layout.mostColumns();
    }

    @Override
    public long bytesRead() {
        return chunks.bytesRead();
    }

    @Override
    public void close() {
        chunks.close();
    }
}
