package io.aggkit.internal.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cells that still lie in the UTF-8 bytes that were read. No {@code String} is made until one is asked for. */
public final class TextColumn extends Column {
    /** Spare bytes that the array has after its last cell, so that cells can be read a word at a time. */
    public static final int PADDING = Long.BYTES;
    /** Reads and writes eight bytes at once. */
    public static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The cell of a missing value. */
    public static final long MISSING = 0;

    private static final int SPARSE_BELOW_ONE_IN = 4;

    private final byte[] utf8;
    private final long[] cells;
    private final int first;
    private final int stride;
    private final int size;

    /** The cell of row {@code r} is {@code cells[first + r * stride]}, so the columns of a file share one array. */
    public TextColumn(byte[] utf8, long[] cells, int first, int stride, int size) {
        this.utf8 = utf8;
        this.cells = cells;
        this.first = first;
        this.stride = stride;
        this.size = size;
    }

    public static long cell(int start, int length) {
        return (long) start << Integer.SIZE | (length + 1);
    }

    static int start(long cell) {
        return (int) (cell >>> Integer.SIZE);
    }

    static int length(long cell) {
        return (int) cell - 1;
    }

    long cellOf(int row) {
        return cells[first + row * stride];
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public @Nullable String get(int row) {
        long cell = cellOf(row);
        return cell == MISSING ? null : new String(utf8, start(cell), length(cell), StandardCharsets.UTF_8);
    }

    @Override
    public boolean isMissing(int row) {
        return cellOf(row) == MISSING;
    }

    @Override
    public TextColumn select(int[] rows) {
        if (rows.length < size / SPARSE_BELOW_ONE_IN) {
            // A few kept rows must not keep a whole file in memory.
            return gather(i -> this, rows);
        }
        long[] selected = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            selected[i] = cellOf(rows[i]);
        }
        return new TextColumn(utf8, selected, 0, 1, rows.length);
    }

    @Override
    public int @Nullable [] firstEqualRows() {
        return EqualCells.of(this, utf8);
    }

    @Override
    public TextColumn slice(int from, int to) {
        return new TextColumn(utf8, cells, first + from * stride, stride, to - from);
    }

    TextColumn compact() {
        return gather(row -> this, IntStream.range(0, size).toArray());
    }

    /** Copies cells, each from a column of its own, into one array. */
    static TextColumn gather(IntFunction<TextColumn> sources, int[] rows) {
        long[] kept = new long[rows.length];
        int bytes = PADDING;
        for (int i = 0; i < rows.length; i++) {
            kept[i] = sources.apply(i).cellOf(rows[i]);
            bytes = Math.addExact(bytes, Math.max(0, length(kept[i])));
        }
        byte[] own = new byte[bytes];
        for (int i = 0, used = 0; i < kept.length; i++) {
            if (kept[i] != MISSING) {
                // A word at a time, unlike arraycopy, lets the processor fetch the next cells meanwhile.
                byte[] source = sources.apply(i).utf8;
                int at = 0;
                do {
                    TextColumn.WORDS.set(own, used + at, (long) TextColumn.WORDS.get(source, start(kept[i]) + at));
                    at += Long.BYTES;
                } while (at < length(kept[i]));
                kept[i] = cell(used, length(kept[i]));
                used += length(kept[i]);
            }
        }
        return new TextColumn(own, kept, 0, 1, rows.length);
    }

    @Override
    void readInto(NumberReader reader) {
        for (int row = 0; row < size; row++) {
            long cell = cellOf(row);
            if (cell == MISSING) {
                reader.read(row, null);
            } else {
                reader.read(row, utf8, start(cell), start(cell) + length(cell));
            }
        }
    }

    @Override
    public void appendKey(int row, CellSink key) {
        long cell = cellOf(row);
        if (cell == MISSING || !key.ascii(utf8, start(cell), length(cell))) {
            key.value(get(row));
        }
    }

    @Override
    public boolean keyIsValue(int row) {
        return true;
    }

    @Override
    long shortKey(int row) {
        long cell = cellOf(row);
        return cell == MISSING ? ShortText.of(null) : ShortText.ofUtf8(utf8, start(cell), length(cell));
    }
}
