package io.aggkit.internal.result;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.format.BlockStream;
import io.aggkit.internal.spill.SpillingBytes;
import io.aggkit.internal.spill.Workspace;
import java.io.ByteArrayInputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A result that is written as text while it is read. */
final class LazyText extends BlockStream {
    private final RowIterator rows;
    private final TextPieces pieces;
    private final Workspace space;
    private @Nullable Column weighed;
    private int rowsPerPiece;
    private @Nullable SpillingBytes piece;

    /** Rows whose text has been written ahead of their turn. */
    private static final class Written extends Column {
        final Column rows;
        final SpillingBytes text;

        Written(Column rows, SpillingBytes text) {
            this.rows = rows;
            this.text = text;
        }

        @Override
        public int size() {
            return rows.size();
        }

        @Override
        public @Nullable Object get(int row) {
            return rows.get(row);
        }
    }

    LazyText(RowIterator rows, TextPieces pieces, Workspace space) {
        this.space = space;
        this.rows = rows;
        this.pieces = pieces;
    }

    /** Any thread may call it. */
    Column writeAhead(Column part) {
        return new Written(part, bytesOf(part, false));
    }

    private SpillingBytes bytesOf(Column part, boolean isFirst) {
        SpillingBytes bytes = new SpillingBytes(space);
        pieces.write(part, 0, part.size(), isFirst, new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
        return bytes;
    }

    @Override
    public ByteArrayInputStream nextBlock() {
        if (piece == null || (!piece.hasMore() && rows.hasNext())) {
            Column part = rows.nextPart(this::rowsPerPiece);
            piece = part instanceof Written written && piece != null ? written.text : bytesOf(part, piece == null);
        }
        ended = !piece.hasMore();
        return ended ? new ByteArrayInputStream(pieces.ending().getBytes(StandardCharsets.UTF_8)) : piece.nextBlock();
    }

    @SuppressWarnings("ReferenceEquality")
    private int rowsPerPiece(Column part) {
        if (part != weighed) {
            weighed = part;
            rowsPerPiece = part instanceof Written ? part.size() : TextPieces.rowsPerPiece(part);
        }
        return rowsPerPiece;
    }

    @Override
    public void close() {
        rows.close();
    }
}
