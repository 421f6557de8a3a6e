package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.value.Numbers;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Exact sums. Each is a scaled {@code long}; what that cannot hold is carried in a {@code BigDecimal} beside it. */
final class Sum implements Accumulator {
    private static final long CARRIED_BYTES = 100;
    private static final byte EMPTY = NumberColumn.MISSING;

    private static final double EXACT_IN_DOUBLE = 1e15;

    private long[] sums = new long[0];
    private byte[] scales = new byte[0];
    private @Nullable BigDecimal @Nullable [] carried;
    /** Groups that were given a {@code BigDecimal}, and so give one back even if it has no decimals. */
    private final BitSet decimal = new BitSet(0);

    @Override
    public void grow(int capacity) {
        int before = sums.length;
        sums = Arrays.copyOf(sums, capacity);
        scales = Arrays.copyOf(scales, capacity);
        Arrays.fill(scales, before, capacity, EMPTY);
        if (carried != null) {
            carried = Arrays.copyOf(carried, capacity);
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        addAll(groups, arguments.column(0).readNumbers(arguments.conventions()));
    }

    void addAll(int[] groups, NumberColumn values) {
        for (int row = 0; row < groups.length; row++) {
            int scale = values.scale(row);
            if (scale >= 0) {
                add(groups[row], values.unscaled(row), scale);
            } else if (scale == NumberColumn.BIG) {
                carry(groups[row], values.decimal(row));
                decimal.set(groups[row]);
            }
        }
    }

    void addProducts(int[] groups, NumberColumn left, NumberColumn right) {
        for (int row = 0; row < groups.length; row++) {
            int scale = left.scale(row) + right.scale(row);
            if (left.scale(row) >= 0
                    && right.scale(row) >= 0
                    && scale <= Numbers.MAX_SCALE
                    && Numbers.productFits(left.unscaled(row), right.unscaled(row))) {
                add(groups[row], left.unscaled(row) * right.unscaled(row), scale);
            } else if (!left.isMissing(row) && !right.isMissing(row)) {
                carry(groups[row], left.decimal(row).multiply(right.decimal(row)));
            }
        }
    }

    private void add(int group, long value, int scale) {
        long sum = sums[group] + value;
        if (scales[group] == scale && ((sums[group] ^ sum) & (value ^ sum)) >= 0) {
            sums[group] = sum;
        } else {
            addRescaling(group, value, scale);
        }
    }

    private void addRescaling(int group, long value, int scale) {
        int own = scales[group];
        if (own != EMPTY) {
            int common = Math.max(own, scale);
            long ownFactor = Numbers.powerOfTen(common - own);
            long factor = Numbers.powerOfTen(common - scale);
            long a = sums[group] * ownFactor;
            long b = value * factor;
            if (Numbers.productFits(sums[group], ownFactor)
                    && Numbers.productFits(value, factor)
                    && ((a ^ (a + b)) & (b ^ (a + b))) >= 0) {
                sums[group] = a + b;
                scales[group] = (byte) common;
                return;
            }
            carry(group, BigDecimal.valueOf(sums[group], own));
        }
        sums[group] = value;
        scales[group] = (byte) scale;
    }

    private void carry(int group, BigDecimal value) {
        if (carried == null) {
            carried = new BigDecimal[sums.length];
        }
        BigDecimal before = carried[group];
        carried[group] = before == null ? value : before.add(value);
        if (scales[group] == EMPTY) {
            scales[group] = 0;
        }
    }

    private @Nullable BigDecimal carriedBy(int group) {
        return carried == null ? null : carried[group];
    }

    /** The mean of so many values, where one division of exact doubles gives it; else not a number. */
    double quickMean(int group, long count) {
        double divisor = count * (double) Numbers.powerOfTen(Math.max(0, scales[group]));
        return carriedBy(group) == null
                        && count > 0
                        && divisor < EXACT_IN_DOUBLE
                        && Math.abs((double) sums[group]) < EXACT_IN_DOUBLE
                ? sums[group] / divisor
                : Double.NaN;
    }

    /** Zero for an empty group. */
    BigDecimal of(int group) {
        BigDecimal sum = BigDecimal.valueOf(sums[group], Math.max(0, scales[group]));
        BigDecimal rest = carriedBy(group);
        return rest == null ? sum : sum.add(rest);
    }

    @Override
    public Column finish(int[] groups) {
        NumberColumn result = new NumberColumn(groups.length);
        for (int i = 0; i < groups.length; i++) {
            int group = groups[i];
            if (carriedBy(group) == null) {
                result.set(i, sums[group], scales[group]);
            } else if (decimal.get(group)) {
                result.setBig(i, of(group));
            } else {
                result.set(i, of(group));
            }
        }
        return result;
    }

    @Override
    public void combine(int group, Accumulator other, int otherGroup) {
        Sum later = (Sum) other;
        if (later.scales[otherGroup] != EMPTY) {
            add(group, later.sums[otherGroup], later.scales[otherGroup]);
            BigDecimal rest = later.carriedBy(otherGroup);
            if (rest != null) {
                carry(group, rest);
                decimal.set(group, later.decimal.get(otherGroup) || decimal.get(group));
            }
        }
    }

    @Override
    public void write(int group, Encoder out) {
        out.writeLong(scales[group] - EMPTY);
        if (scales[group] != EMPTY) {
            out.writeLong(sums[group]);
            BigDecimal rest = carriedBy(group);
            out.writeBoolean(rest != null);
            if (rest != null) {
                out.writeValue(rest);
                out.writeBoolean(decimal.get(group));
            }
        }
    }

    @Override
    public void merge(int group, Decoder in) {
        int scale = in.readBelow(Numbers.MAX_SCALE - EMPTY + 1) + EMPTY;
        if (scale != EMPTY) {
            add(group, in.readLong(), scale);
            if (in.readBoolean()) {
                carry(group, in.read(BigDecimal.class));
                decimal.set(group, in.readBoolean() || decimal.get(group));
            }
        }
    }

    @Override
    public void clear(int group) {
        sums[group] = 0;
        scales[group] = EMPTY;
        if (carried != null) {
            carried[group] = null;
            decimal.clear(group);
        }
    }

    @Override
    public long bytes(int groups, long rows, long valueBytes) {
        return groups * (Long.BYTES + 1 + (carried == null ? 0 : CARRIED_BYTES));
    }
}
