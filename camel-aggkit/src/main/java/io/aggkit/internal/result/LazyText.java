package io.aggkit.internal.result;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.format.BlockStream;
import io.aggkit.internal.format.Format;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A result that is written as text while it is read. */
final class LazyText extends BlockStream {
    private final RowIterator rows;
    private final TextPieces pieces;
    private boolean isFirst = true;

    /** Rows whose text has been written ahead of their turn. */
    private static final class Written extends Column {
        final Column rows;
        final byte[] text;

        Written(Column rows, byte[] text) {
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

    LazyText(RowIterator rows, TextPieces pieces) {
        this.rows = rows;
        this.pieces = pieces;
    }

    /** Any thread may call it. */
    Column writeAhead(Column part) {
        return new Written(part, bytesOf(part, false));
    }

    private byte[] bytesOf(Column part, boolean isStart) {
        String before = pieces.format() != Format.JSON ? "" : isStart ? "[" : ",";
        return (before + pieces.of(part, 0, part.size(), isStart)).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public ByteArrayInputStream nextBlock() {
        if (!isFirst && !rows.hasNext()) {
            ended = true;
            return new ByteArrayInputStream(
                    (pieces.format() == Format.JSON ? "]" : "").getBytes(StandardCharsets.UTF_8));
        }
        Column part = rows.nextPart(some -> some instanceof Written ? some.size() : TextPieces.ROWS_PER_PIECE);
        byte[] text = part instanceof Written written && !isFirst ? written.text : bytesOf(part, isFirst);
        isFirst = false;
        return new ByteArrayInputStream(text);
    }

    @Override
    public void close() {
        rows.close();
    }
}
