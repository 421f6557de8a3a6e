package io.aggkit.internal.column;

import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One value for each row of a batch. Missing is null. A column does not change once it is handed on. */
public abstract class Column {
    private @Nullable NumberColumn numbers;

    /** A column whose values are worked out each time that they are looked at. */
    public static Column view(int size, IntFunction<@Nullable Object> valueOfRow) {
        return new View(size, valueOfRow, false);
    }

    public abstract int size();

    public abstract @Nullable Object get(int row);

    public boolean isMissing(int row) {
        return get(row) == null;
    }

    /** The given rows, in the given order. By default it is a view, so that rows that are never looked at are never built. */
    public Column select(int[] rows) {
        return new View(rows.length, row -> get(rows[row]), isVerbatim());
    }

    /** The rows from one up to, but without, another. It may keep all the others in memory. */
    public Column slice(int from, int to) {
        return select(IntStream.range(from, to).toArray());
    }

    /** As {@link #select}, where all rows are held anyway, so that no text need be copied. */
    public Column pick(int[] rows) {
        return select(rows);
    }

    /** The same values, without a hold on any others. */
    public Column compact() {
        ObjectColumn values = ObjectColumn.of(size(), this::get);
        return isVerbatim() ? values.verbatim() : values;
    }

    /** About how much of the heap its values take. */
    public long bytes() {
        return size() * (Sizes.REFERENCE + Sizes.ofOne(this));
    }

    /** One or more columns as one, which is a copy if they have one type. */
    public static Column join(List<Column> all) {
        List<Column> parts = new ArrayList<>(all.size());
        int size = 0;
        boolean isOneType = true;
        for (Column part : all) {
            if (part.size() > 0) {
                parts.add(part);
                size = Math.addExact(size, part.size());
                isOneType &= part.getClass() == parts.get(0).getClass();
            }
        }
        if (parts.size() < 2) {
            return parts.isEmpty() ? all.get(0) : parts.get(0);
        }
        return isOneType ? parts.get(0).joinAll(parts, size) : JoinedColumn.of(parts);
    }

    /** @param parts all of this class */
    protected Column joinAll(List<Column> parts, int size) {
        return JoinedColumn.of(parts);
    }

    /** A longer column with these values at the given rows, and missing elsewhere. */
    public Column spread(int[] rows, int size) {
        return ObjectColumn.scatter(size, List.of(this), List.of(rows));
    }

    /** The rows that have a value. */
    public final int[] presentRows() {
        int[] rows = new int[size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            if (!isMissing(row)) {
                rows[count++] = row;
            }
        }
        return Arrays.copyOf(rows, count);
    }

    final boolean wasReadAsNumbers() {
        return numbers != null;
    }

    /**
     * For each row the first one that is sure to have its value, so that work on a value need be done only once. Null
     * where that would save little. Nobody changes the array.
     */
    public int @Nullable [] firstEqualRows() {
        return null;
    }

    /** Whether its values are read from a file each time. */
    public boolean isOnDisk() {
        return false;
    }

    /** True for the result of a cast to text, which is ordered by code point whatever it spells. */
    public boolean isVerbatim() {
        return false;
    }

    /** The values as numbers, with those that are none marked. {@link Batch#numbers} refuses those. */
    public NumberColumn readNumbers(Conventions conventions) {
        NumberColumn known = numbers;
        if (known == null) {
            NumberReader reader = new NumberReader(size(), conventions);
            readInto(reader);
            known = reader.column;
            numbers = known;
        }
        return known;
    }

    /** A first word saves trying every other value as a number. */
    public final boolean beginsWithWord(Conventions conventions) {
        return numbers == null
                && size() > 1
                && !(this instanceof NumberColumn)
                && slice(0, 1).readNumbers(conventions).hasWords();
    }

    void readInto(NumberReader reader) {
        for (int row = 0, size = size(); row < size; row++) {
            reader.read(row, get(row));
        }
    }

    public void appendKey(int row, CellSink key) {
        key.value(get(row));
    }

    /** How many words the key of its first row has, where {@link #writeKeys} may know them. */
    public int keyWords() {
        return 1;
    }

    /** Writes each row's key at {@code first + row * stride}, unless one has another length or needs a closer look. */
    public boolean writeKeys(long[] words, int first, int stride, int length) {
        for (int row = 0, size = size(); row < size; row++) {
            long word = shortKey(row);
            if (word == ShortText.NONE) {
                return false;
            }
            words[first + row * stride] = word;
        }
        return true;
    }

    long shortKey(int row) {
        return ShortText.NONE;
    }

    /** Whether the key of this value gives the value back, so that a table need not keep both. */
    public boolean keyIsValue(int row) {
        return false;
    }

    private static final class View extends Column {
        private final int size;
        private final IntFunction<@Nullable Object> valueOfRow;
        private final boolean verbatim;

        View(int size, IntFunction<@Nullable Object> valueOfRow, boolean verbatim) {
            this.size = size;
            this.valueOfRow = valueOfRow;
            this.verbatim = verbatim;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public @Nullable Object get(int row) {
            return valueOfRow.apply(row);
        }

        @Override
        public boolean isVerbatim() {
            return verbatim;
        }
    }
}
