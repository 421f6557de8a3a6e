package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.value.Numbers;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.math.BigDecimal;
import java.util.Arrays;

/** The value at a fraction of the sorted values, interpolated between its two neighbours. */
final class Quantile extends PerGroup<DoubleArrayList> {
    private final double fraction;

    Quantile(double fraction) {
        this.fraction = fraction;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        NumberColumn values = arguments.column(0).readNumbers(arguments.conventions());
        for (int row = 0; row < groups.length; row++) {
            if (!values.isMissing(row)) {
                stateOrNew(groups[row], DoubleArrayList::new).add(values.toDouble(row));
            }
        }
    }

    @Override
    Object result(DoubleArrayList state) {
        double[] values = state.elements();
        BigDecimal place = BigDecimal.valueOf(fraction).multiply(BigDecimal.valueOf(state.size() - 1L));
        int below = place.intValue();
        select(values, state.size(), below);
        BigDecimal weight = place.subtract(BigDecimal.valueOf(below));
        if (weight.signum() == 0) {
            return values[below];
        }
        double next = Arrays.stream(values, below + 1, state.size()).min().orElseThrow();
        BigDecimal low = Numbers.decimal(values[below]);
        BigDecimal high = Numbers.decimal(next);
        // In decimals, so that the median of 0.1 and 0.2 is 0.15.
        return low == null || high == null
                ? values[below] / 2 + next / 2
                : low.add(high.subtract(low).multiply(weight)).doubleValue();
    }

    /** Moves the value of this place in sorted order there, and the larger ones after it. */
    private static void select(double[] values, int size, int place) {
        int low = 0;
        int high = size - 1;
        for (int rounds = 2 * Integer.SIZE; high - low > 16 && rounds > 0; rounds--) {
            double pivot = values[(low + high) >>> 1];
            int smaller = partition(values, low, high, pivot);
            if (place < smaller) {
                high = smaller - 1;
            } else if (smaller > low) {
                low = smaller;
            } else {
                low = partition(values, low, high, Math.nextUp(pivot));
                if (place < low) {
                    return;
                }
            }
        }
        Arrays.sort(values, low, high + 1);
    }

    /** Moves the values below the bound to the front, without a branch, and gives the place after them. */
    private static int partition(double[] values, int low, int high, double bound) {
        int front = low;
        for (int i = low; i <= high; i++) {
            double value = values[i];
            values[i] = values[front];
            values[front] = value;
            front += (int) (Double.doubleToRawLongBits(value - bound) >>> (Long.SIZE - 1));
        }
        return front;
    }

    @Override
    void writeState(DoubleArrayList values, Encoder out) {
        out.writeLong(values.size());
        values.forEach((double value) -> out.writeDouble(value));
    }

    @Override
    DoubleArrayList readState(Decoder in) {
        DoubleArrayList values = new DoubleArrayList();
        in.repeat(() -> values.add(in.readDouble()));
        return values;
    }

    @Override
    void combineState(int group, DoubleArrayList later) {
        stateOrNew(group, DoubleArrayList::new).addAll(later);
    }

    @Override
    public boolean growsWithRows() {
        return true;
    }

    @Override
    public boolean keepsEveryValue() {
        return true;
    }
}
