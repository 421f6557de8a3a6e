package io.aggkit.rows;

import io.aggkit.operator.Plan;
import io.aggkit.value.AggkitException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV text. It stays a few rows behind the parser, so that it can mark a footer before handing it on. */
final class CsvScan implements Scan {
    /** One more than a footer can have. */
    private static final int LAST_ROWS = 6;

    private final ChunkScan chunks;
    private final CsvParser parser;
    private final CsvLayout layout;
    private final Lookahead<ChunkScan.Piece> ahead;
    private boolean looksForFooter;

    /** @param oneRow whether the text is a message's one row, which is no footer */
    CsvScan(ChunkScan chunks, CsvParser parser, CsvLayout layout, boolean oneRow) {
        this.chunks = chunks;
        this.parser = parser;
        this.layout = layout;
        this.ahead = new Lookahead<>(chunks::nextPiece);
        this.looksForFooter = !oneRow && layout.options().footerLines() != 0;
    }

    @Override
    public Plan.@Nullable Ahead next() {
        int following = ahead.items.stream().skip(1).mapToInt(CsvScan::rowsOf).sum();
        while (following < LAST_ROWS) {
            ChunkScan.Piece piece = ahead.pull();
            if (piece == null) {
                break;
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
        if (piece == null || !piece.ahead().input().evidence().hasFooter()) {
            return piece == null ? null : piece.ahead();
        }
        // Only the filter can tell whether such a row is used.
        piece.ahead().input().evidence().forgetMarks();
        return new Plan.Ahead(piece.ahead().input(), null);
    }

    private static int rowsOf(ChunkScan.Piece piece) {
        return piece.ahead().input().size();
    }

    private void markSubtotals(ChunkScan.Piece piece) {
        for (CsvLine total : layout.subtotals()) {
            for (int row = 0; row < rowsOf(piece) && piece.origin().line(row) <= total.number(); row++) {
                if (piece.origin().line(row) == total.number()) {
                    piece.ahead()
                            .input()
                            .evidence()
                            .noteFooter(piece.origin().row(row), CsvFooter.faultOfSubtotal(total));
                }
            }
        }
    }

    private void markFooter() {
        List<CsvLine> lines = new ArrayList<>();
        List<Consumer<AggkitException>> markers = new ArrayList<>();
        for (Iterator<ChunkScan.Piece> pieces = ahead.items.descendingIterator();
                pieces.hasNext() && lines.size() < LAST_ROWS; ) {
            ChunkScan.Piece piece = pieces.next();
            Chunk chunk = piece.chunk();
            int first = Math.max(0, rowsOf(piece) - (LAST_ROWS - lines.size()));
            int offset = 0;
            long lineOfOffset = 1;
            for (int row = first; row < rowsOf(piece); row++) {
                long line = piece.origin().lineInChunk(row);
                offset = Chunk.startOfLine(chunk.bytes(), chunk.length(), offset, line - lineOfOffset + 1);
                lineOfOffset = line;
                long number = piece.origin().row(row);
                lines.add(
                        row - first,
                        layout.recordAt(chunk, offset, piece.origin().line(row)));
                markers.add(
                        row - first, fault -> piece.ahead().input().evidence().noteFooter(number, fault));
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
