package io.aggkit.internal.column;

import io.aggkit.internal.value.Markers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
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
    private static final int LONGEST_QUICK_KEY = 120;

    final byte[] utf8;
    private final long[] cells;
    private final int first;
    private final int stride;
    private final int size;

    /** Its share of all that it keeps in memory, if that is more than its own texts. */
    private int heldPerRow;

    /** The cell of row {@code r} is {@code cells[first + r * stride]}, so the columns of a file share one array. */
    public TextColumn(byte[] utf8, long[] cells, int first, int stride, int size) {
        this.utf8 = utf8;
        this.cells = cells;
        this.first = first;
        this.stride = stride;
        this.size = size;
    }

    /** Says that each row keeps this many bytes in memory. Call it before the column is handed on. */
    public TextColumn holding(int bytesPerRow) {
        heldPerRow = bytesPerRow;
        return this;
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
            return pick(rows).compact();
        }
        return pick(rows)
                .holding((int) Math.min(Integer.MAX_VALUE, (long) heldPerRow * size / Math.max(1, rows.length)));
    }

    @Override
    public TextColumn spread(int[] rows, int all) {
        long[] spread = new long[all];
        for (int i = 0; i < rows.length; i++) {
            spread[rows[i]] = cellOf(i);
        }
        return new TextColumn(utf8, spread, 0, 1, all);
    }

    @Override
    public TextColumn pick(int[] rows) {
        long[] selected = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            selected[i] = cellOf(rows[i]);
        }
        return new TextColumn(utf8, selected, 0, 1, rows.length).holding(heldPerRow);
    }

    @Override
    public int @Nullable [] firstEqualRows() {
        return EqualCells.of(this, utf8);
    }

    @Override
    public TextColumn slice(int from, int to) {
        return new TextColumn(utf8, cells, first + from * stride, stride, to - from).holding(heldPerRow);
    }

    @Override
    public TextColumn compact() {
        return joinAll(List.of(this), size);
    }

    @Override
    protected TextColumn joinAll(List<Column> parts, int all) {
        int bytes = 2 * PADDING;
        for (Column part : parts) {
            bytes = Math.addExact(bytes, ((TextColumn) part).textLength());
        }
        byte[] own = new byte[bytes];
        long[] kept = new long[all];
        int used = 0;
        int rows = 0;
        for (Column part : parts) {
            used = ((TextColumn) part).copyTo(own, used, kept, rows);
            rows += part.size();
        }
        return new TextColumn(own, kept, 0, 1, all);
    }

    /** How many bytes a row has; -1 if it is missing. */
    public int lengthAt(int row) {
        return length(cellOf(row));
    }

    public boolean mayBe(int row, Markers markers) {
        long cell = cellOf(row);
        int start = start(cell);
        return cell != MISSING
                && markers.mayBe(utf8[start] & 0xFF, utf8[start + Math.max(0, length(cell) - 1)], length(cell));
    }

    /** How many bytes all rows have. */
    public int textLength() {
        int bytes = 0;
        for (int row = 0; row < size; row++) {
            bytes += Math.max(0, lengthAt(row));
        }
        return bytes;
    }

    /** Copies the texts to an offset, notes their cells from a place on, and gives the offset after them. It needs {@link #PADDING}. */
    public int copyTo(byte[] target, int offset, long[] newCells, int place) {
        int used = offset;
        for (int row = 0; row < size; row++) {
            long cell = cellOf(row);
            int length = length(cell);
            // A word at a time, unlike arraycopy, lets the processor fetch the next cells meanwhile.
            WORDS.set(target, used, (long) WORDS.get(utf8, start(cell)));
            for (int at = Long.BYTES; at < length; at += Long.BYTES) {
                WORDS.set(target, used + at, (long) WORDS.get(utf8, start(cell) + at));
            }
            newCells[place + row] = cell == MISSING ? MISSING : cell(used, length);
            used += Math.max(0, length);
        }
        return used;
    }

    @Override
    public long bytes() {
        return size * (Long.BYTES + (heldPerRow > 0 ? heldPerRow : Sizes.mean(size, row -> lengthAt(row) + 1L)));
    }

    @Override
    public int keyWords() {
        return size == 0 || lengthAt(0) >= LONGEST_QUICK_KEY ? 1 : 1 + Math.max(0, lengthAt(0)) / Long.BYTES;
    }

    @Override
    public boolean writeKeys(long[] words, int firstWord, int step, int length) {
        long highBits = 0;
        for (int row = 0, at = firstWord; row < size; row++, at += step) {
            long cell = cellOf(row);
            int start = start(cell);
            // The first byte of a key is its length plus one, which is the cell's lower half.
            int code = (int) cell;
            int lastBytes = code - (length - 1) * Long.BYTES;
            if (lastBytes > Long.BYTES || (lastBytes <= 0 && length > 1)) {
                return false;
            }
            long word = (long) WORDS.get(utf8, start) << Byte.SIZE | code;
            for (int done = 1; done < length; done++) {
                words[at + done - 1] = word;
                highBits |= word;
                word = (long) WORDS.get(utf8, start + done * Long.BYTES - 1);
            }
            word = code == 0 ? 0 : word & -1L >>> (Long.SIZE - lastBytes * Byte.SIZE);
            words[at + length - 1] = word;
            highBits |= word;
        }
        return (highBits & ShortText.HIGH_BITS) == 0;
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
}
