package io.aggkit.internal.column;

import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Numbers;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Exact decimals, each a scaled {@code long} where it fits. A value without decimals comes out as a {@link Long},
 * any other as a {@link BigDecimal}. A new column is all zeros, and is filled before it is handed on.
 */
public final class NumberColumn extends Column {
    /** The scale of a missing value. All special scales are negative. */
    public static final byte MISSING = -1;
    /** The scale of a value that only {@link #decimal} gives. */
    public static final byte BIG = -2;
    /** The scale of a value that is not a number. Only {@link Column#readNumbers} gives these. */
    public static final byte WORD = -3;

    private static final long EXACT_IN_DOUBLE = 1L << 53;

    final long[] unscaled;
    final byte[] scales;
    int firstWord = -1;
    int firstWithPoint = -1;
    int firstWithComma = -1;

    /** The first row with each currency. */
    Map<String, Integer> currencies = Map.of();

    private @Nullable BigDecimal @Nullable [] big;

    public NumberColumn(int size) {
        this(new long[size], new byte[size]);
    }

    /** Takes the arrays over. No scale is {@link #BIG}. */
    public NumberColumn(long[] unscaled, byte[] scales) {
        this.unscaled = unscaled;
        this.scales = scales;
    }

    /** Whole numbers. It takes the array over. */
    public static NumberColumn of(long[] values) {
        return new NumberColumn(values, new byte[values.length]);
    }

    /** Whether {@link #unscaled} and {@link #scale} tell all its values. */
    public boolean isPlain() {
        return big == null && !hasWords();
    }

    /** The arrays themselves, which nobody changes. */
    public long[] allUnscaled() {
        return unscaled;
    }

    public byte[] allScales() {
        return scales;
    }

    public void set(int row, long unscaledValue, int scale) {
        unscaled[row] = unscaledValue;
        scales[row] = (byte) scale;
    }

    public void setMissing(int row) {
        scales[row] = MISSING;
    }

    /** Sets a result of arithmetic: one without decimals comes out as a {@code Long} if it fits. */
    public void set(int row, BigDecimal value) {
        BigDecimal plain = value.scale() < 0 ? value.setScale(0) : value;
        if (plain.scale() <= Numbers.MAX_SCALE && plain.precision() <= Numbers.MAX_SCALE) {
            set(row, plain.scaleByPowerOfTen(plain.scale()).longValue(), plain.scale());
        } else if (plain.scale() == 0 && plain.unscaledValue().bitLength() < Long.SIZE) {
            set(row, plain.longValue(), 0);
        } else {
            setBig(row, plain);
        }
    }

    /** Sets a value that comes out as this very {@code BigDecimal}. */
    public void setBig(int row, BigDecimal value) {
        if (big == null) {
            big = new BigDecimal[scales.length];
        }
        big[row] = value;
        scales[row] = BIG;
    }

    public void copy(int row, NumberColumn source, int sourceRow) {
        if (source.scales[sourceRow] == BIG) {
            setBig(row, source.decimal(sourceRow));
        } else {
            set(row, source.unscaled[sourceRow], source.scales[sourceRow]);
        }
    }

    public long unscaled(int row) {
        return unscaled[row];
    }

    /** The number of decimals, or one of the negative special scales. */
    public int scale(int row) {
        return scales[row];
    }

    /** Whether some value is not a number. */
    public boolean hasWords() {
        return firstWord >= 0;
    }

    /** The value of a row that holds a number. */
    public BigDecimal decimal(int row) {
        return scales[row] == BIG
                ? Objects.requireNonNull(Objects.requireNonNull(big)[row])
                : BigDecimal.valueOf(unscaled[row], scales[row]);
    }

    /** The nearest double to the value of a row that holds a number. */
    public double toDouble(int row) {
        long digits = unscaled[row];
        return scales[row] >= 0 && digits > -EXACT_IN_DOUBLE && digits < EXACT_IN_DOUBLE
                ? digits / (double) Numbers.powerOfTen(scales[row])
                : decimal(row).doubleValue();
    }

    /** Compares two rows that hold numbers. */
    public int compare(int row, NumberColumn other, int otherRow) {
        return scales[row] >= 0 && other.scales[otherRow] >= 0
                ? compare(unscaled[row], scales[row], other.unscaled[otherRow], other.scales[otherRow])
                : decimal(row).compareTo(other.decimal(otherRow));
    }

    public static int compare(long a, int scaleOfA, long b, int scaleOfB) {
        if (scaleOfA == scaleOfB) {
            return Long.compare(a, b);
        }
        if (scaleOfA > scaleOfB) {
            return -compare(b, scaleOfB, a, scaleOfA);
        }
        long factor = Numbers.powerOfTen(scaleOfB - scaleOfA);
        return Numbers.productFits(a, factor) ? Long.compare(a * factor, b) : Long.signum(a);
    }

    @Override
    public int size() {
        return scales.length;
    }

    @Override
    public @Nullable Object get(int row) {
        if (scales[row] == 0) {
            return unscaled[row];
        }
        return scales[row] == MISSING ? null : decimal(row);
    }

    @Override
    public boolean isMissing(int row) {
        return scales[row] == MISSING;
    }

    @Override
    public NumberColumn select(int[] rows) {
        NumberColumn selected = new NumberColumn(rows.length);
        for (int i = 0; i < rows.length; i++) {
            selected.unscaled[i] = unscaled[rows[i]];
            selected.scales[i] = scales[rows[i]];
        }
        for (int i = 0; big != null && i < rows.length; i++) {
            selected.copy(i, this, rows[i]);
        }
        return selected;
    }

    @Override
    public NumberColumn slice(int from, int to) {
        NumberColumn slice = new NumberColumn(to - from);
        slice.copyAll(0, this, from, to);
        return slice;
    }

    void copyAll(int start, NumberColumn source, int from, int to) {
        System.arraycopy(source.unscaled, from, unscaled, start, to - from);
        System.arraycopy(source.scales, from, scales, start, to - from);
        for (int row = from; source.big != null && row < to; row++) {
            copy(start + row - from, source, row);
        }
    }

    @Override
    protected NumberColumn joinAll(List<Column> parts, int size) {
        NumberColumn all = new NumberColumn(size);
        int at = 0;
        for (Column part : parts) {
            all.copyAll(at, (NumberColumn) part, 0, part.size());
            at += part.size();
        }
        return all;
    }

    @Override
    public Column compact() {
        return this;
    }

    @Override
    public long bytes() {
        return big == null ? scales.length * (Long.BYTES + 1L) : super.bytes();
    }

    @Override
    public NumberColumn spread(int[] rows, int size) {
        NumberColumn spread = new NumberColumn(size);
        Arrays.fill(spread.scales, MISSING);
        for (int i = 0; i < rows.length; i++) {
            spread.copy(rows[i], this, i);
        }
        return spread;
    }

    @Override
    public NumberColumn readNumbers(Conventions conventions) {
        return this;
    }

    @Override
    long shortKey(int row) {
        return scales[row] == 0 ? ShortText.ofInteger(unscaled[row]) : ShortText.of(get(row));
    }

    @Override
    public void appendKey(int row, CellSink key) {
        if (scales[row] == 0) {
            key.integer(unscaled[row]);
        } else {
            key.value(get(row));
        }
    }
}
