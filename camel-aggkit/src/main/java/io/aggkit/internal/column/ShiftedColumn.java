package io.aggkit.internal.column;

import org.jspecify.annotations.Nullable;

/** Values taken from other rows of a column or, where there is none, from a second column's same row. */
public final class ShiftedColumn extends Column {
    private final Column source;
    private final int[] sourceRows;
    private final Column rest;

    /** @param sourceRows for each row, the row of the source, or -1 */
    public ShiftedColumn(Column source, int[] sourceRows, Column rest) {
        this.source = source;
        this.sourceRows = sourceRows;
        this.rest = rest;
    }

    @Override
    public int size() {
        return sourceRows.length;
    }

    @Override
    public @Nullable Object get(int row) {
        return sourceRows[row] < 0 ? rest.get(row) : source.get(sourceRows[row]);
    }

    @Override
    public boolean isVerbatim() {
        return source.isVerbatim();
    }

    @Override
    void readInto(NumberReader reader) {
        NumberColumn numbers = source.readNumbers(reader.conventions);
        boolean plain = !numbers.hasWords() && numbers.firstWithComma < 0;
        for (int row = 0; row < sourceRows.length; row++) {
            if (plain && sourceRows[row] >= 0) {
                reader.column.copy(row, numbers, sourceRows[row]);
            } else {
                reader.read(row, get(row));
            }
        }
    }

    @Override
    public void appendKey(int row, CellSink key) {
        if (sourceRows[row] < 0) {
            rest.appendKey(row, key);
        } else {
            source.appendKey(sourceRows[row], key);
        }
    }
}
