package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Numbers;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.DoubleSupplier;

/** The value at a fraction of the sorted values, interpolated between its two neighbours. */
final class Quantile extends PerGroup<DoubleArrayList> {
    private final BigDecimal fraction;

    Quantile(double fraction) {
        this.fraction = BigDecimal.valueOf(fraction);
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
        int below = placeAmong(state.size()).intValue();
        select(values, state.size(), below);
        return between(
                values[below],
                () -> Arrays.stream(values, below + 1, state.size()).min().orElseThrow(),
                placeAmong(state.size()));
    }

    @Override
    public Column finishLarge(int group, Iterable<Batch> later, long rows, Workspace space) {
        DoubleArrayList earlier = Objects.requireNonNullElseGet(state(group), DoubleArrayList::new);
        LargeSelection values = new LargeSelection(
                action -> {
                    earlier.forEach(action);
                    for (Batch batch : later) {
                        NumberColumn numbers = batch.column(0).readNumbers(batch.conventions());
                        for (int row = 0; row < numbers.size(); row++) {
                            if (!numbers.isMissing(row)) {
                                action.accept(numbers.toDouble(row));
                            }
                        }
                    }
                },
                space.roomOfTask(space.workers().threads()));
        if (values.size() == 0) {
            return ObjectColumn.repeat(null, 1);
        }
        BigDecimal place = placeAmong(values.size());
        double[] found = values.from(place.longValue());
        return ObjectColumn.repeat(
                between(found[0], () -> found.length > 1 ? found[1] : values.from(place.longValue() + 1)[0], place), 1);
    }

    /** A list that grows needs room for its copy too. */
    @Override
    public long bytesPerRow(long valueBytes) {
        return 2L * Double.BYTES;
    }

    /** Its place among this many sorted values, from 0. */
    BigDecimal placeAmong(long values) {
        return fraction.multiply(BigDecimal.valueOf(values - 1L));
    }

    @Override
    public Sliding sliding(Batch arguments) {
        return new SlidingQuantile(this, arguments.column(0).readNumbers(arguments.conventions()));
    }

    /** @param above gives the value after the one at the whole part of the place */
    static double between(double value, DoubleSupplier above, BigDecimal place) {
        BigDecimal weight = place.subtract(BigDecimal.valueOf(place.longValue()));
        if (weight.signum() == 0) {
            return value;
        }
        double next = above.getAsDouble();
        BigDecimal low = Numbers.decimal(value);
        BigDecimal high = Numbers.decimal(next);
        // In decimals, so that the median of 0.1 and 0.2 is 0.15.
        return low == null || high == null
                ? value / 2 + next / 2
                : low.add(high.subtract(low).multiply(weight)).doubleValue();
    }

    /** Moves the value of this place in sorted order there, and the larger ones after it. */
    static void select(double[] values, int size, int place) {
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
