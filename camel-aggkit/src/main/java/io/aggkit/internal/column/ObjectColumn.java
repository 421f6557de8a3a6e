package io.aggkit.internal.column;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Values of any type. */
public final class ObjectColumn extends Column {
    private final @Nullable Object[] values;
    private final boolean verbatim;
    private int @Nullable [] firstEqualRows;

    private ObjectColumn(@Nullable Object[] values, boolean verbatim) {
        this.values = values;
        this.verbatim = verbatim;
    }

    /** Takes the array over. */
    public static ObjectColumn of(@Nullable Object[] values) {
        return new ObjectColumn(values, false);
    }

    public static ObjectColumn of(int size, IntFunction<@Nullable Object> valueOfRow) {
        @Nullable Object[] values = new Object[size];
        for (int row = 0; row < size; row++) {
            values[row] = valueOfRow.apply(row);
        }
        return of(values);
    }

    /** @param firsts see {@link #firstEqualRows}: only those rows are asked for */
    public static ObjectColumn of(int size, int @Nullable [] firsts, IntFunction<@Nullable Object> valueOfRow) {
        if (firsts == null) {
            return of(size, valueOfRow);
        }
        @Nullable Object[] values = new Object[size];
        for (int row = 0; row < size; row++) {
            values[row] = firsts[row] == row ? valueOfRow.apply(row) : values[firsts[row]];
        }
        ObjectColumn column = of(values);
        column.firstEqualRows = firsts;
        return column;
    }

    @Override
    public int @Nullable [] firstEqualRows() {
        return firstEqualRows;
    }

    public static ObjectColumn repeat(@Nullable Object value, int size) {
        @Nullable Object[] values = new Object[size];
        Arrays.fill(values, value);
        return of(values);
    }

    /** Puts the values of each part at its rows. Rows of no part are missing. */
    public static ObjectColumn scatter(int size, List<Column> parts, List<int[]> rowsOfPart) {
        @Nullable Object[] values = new Object[size];
        for (int part = 0; part < parts.size(); part++) {
            Column column = parts.get(part);
            int[] rows = rowsOfPart.get(part);
            for (int i = 0; i < rows.length; i++) {
                values[rows[i]] = column.get(i);
            }
        }
        return of(values);
    }

    /** The same texts, {@linkplain #isVerbatim ordered by code point}. */
    public ObjectColumn verbatim() {
        return new ObjectColumn(values, true);
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public @Nullable Object get(int row) {
        return values[row];
    }

    @Override
    public ObjectColumn select(int[] rows) {
        @Nullable Object[] selected = new Object[rows.length];
        Arrays.setAll(selected, i -> values[rows[i]]);
        return new ObjectColumn(selected, verbatim);
    }

    @Override
    public boolean isVerbatim() {
        return verbatim;
    }

    @Override
    public Column slice(int from, int to) {
        return new ObjectColumn(Arrays.copyOfRange(values, from, to), verbatim);
    }

    @Override
    public Column compact() {
        return this;
    }

    @Override
    protected Column joinAll(List<Column> parts, int size) {
        @Nullable Object[] all = new Object[size];
        int at = 0;
        for (Column part : parts) {
            System.arraycopy(((ObjectColumn) part).values, 0, all, at, part.size());
            at += part.size();
        }
        return new ObjectColumn(all, parts.stream().anyMatch(Column::isVerbatim));
    }

    @Override
    long shortKey(int row) {
        return ShortText.of(values[row]);
    }
}
