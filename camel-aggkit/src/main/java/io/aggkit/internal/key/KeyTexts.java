package io.aggkit.internal.key;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.TextColumn;
import org.jspecify.annotations.Nullable;

/** One part of many keys, read back from their words. */
abstract class KeyTexts extends Column {
    private final int size;
    private final int part;

    KeyTexts(int size, int part) {
        this.size = size;
        this.part = part;
    }

    abstract long[] wordsOf(int row);

    abstract int startOf(int row);

    @Override
    public int size() {
        return size;
    }

    @Override
    public @Nullable Object get(int row) {
        return pick(new int[] {row}).get(0);
    }

    @Override
    public boolean keyIsValue(int row) {
        return true;
    }

    @Override
    public Column compact() {
        return slice(0, size);
    }

    @Override
    public TextColumn select(int[] rows) {
        long[] cells = new long[rows.length];
        int words = 2;
        for (int i = 0; i < rows.length; i++) {
            long[] own = wordsOf(rows[i]);
            int start = KeyWriter.startOfPart(own, startOf(rows[i]), part);
            cells[i] = start;
            words += KeyWriter.wordsOfPart(own[start]);
        }
        byte[] utf8 = new byte[Math.multiplyExact(words, Long.BYTES)];
        for (int i = 0, used = 0; i < rows.length; i++) {
            long[] own = wordsOf(rows[i]);
            int start = (int) cells[i];
            cells[i] = KeyWriter.cellOf(own[start], used);
            for (int at = start, end = start + KeyWriter.wordsOfPart(own[start]); at < end; at++, used += Long.BYTES) {
                TextColumn.WORDS.set(utf8, used, own[at]);
            }
        }
        return new TextColumn(utf8, cells, 0, 1, rows.length);
    }
}
