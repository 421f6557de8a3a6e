package io.aggkit.internal.column;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Doubles, where not a number stands for a missing one. */
public final class DoubleColumn extends Column {
    public static final double MISSING = Double.NaN;

    final double[] values;

    /** Takes the array over. */
    public DoubleColumn(double[] values) {
        this.values = values;
    }

    public static DoubleColumn of(int size, IntToDoubleFunction valueOfRow) {
        double[] values = new double[size];
        Arrays.setAll(values, valueOfRow);
        return new DoubleColumn(values);
    }

    public double at(int row) {
        return values[row];
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public @Nullable Double get(int row) {
        return isMissing(row) ? null : values[row];
    }

    @Override
    public boolean isMissing(int row) {
        return Double.isNaN(values[row]);
    }

    @Override
    public DoubleColumn select(int[] rows) {
        double[] selected = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            selected[i] = values[rows[i]];
        }
        return new DoubleColumn(selected);
    }

    @Override
    public DoubleColumn slice(int from, int to) {
        return new DoubleColumn(Arrays.copyOfRange(values, from, to));
    }

    @Override
    public long bytes() {
        return (long) values.length * Double.BYTES;
    }

    @Override
    public Column compact() {
        return this;
    }

    @Override
    protected Column joinAll(List<Column> parts, int size) {
        double[] all = new double[size];
        int at = 0;
        for (Column part : parts) {
            System.arraycopy(((DoubleColumn) part).values, 0, all, at, part.size());
            at += part.size();
        }
        return new DoubleColumn(all);
    }
}
