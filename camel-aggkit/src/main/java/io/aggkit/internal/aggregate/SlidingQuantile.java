package io.aggkit.internal.aggregate;

import io.aggkit.internal.column.NumberColumn;
import it.unimi.dsi.fastutil.doubles.DoubleComparators;
import it.unimi.dsi.fastutil.doubles.DoubleHeapIndirectPriorityQueue;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Keeps the values up to the quantile in one heap, and those above it in another. */
final class SlidingQuantile implements Sliding {
    private final Quantile quantile;
    private final NumberColumn numbers;
    private final double[] values;
    private final DoubleHeapIndirectPriorityQueue lower;
    private final DoubleHeapIndirectPriorityQueue upper;

    SlidingQuantile(Quantile quantile, NumberColumn numbers) {
        this.quantile = quantile;
        this.numbers = numbers;
        this.values = new double[numbers.size()];
        this.lower = new DoubleHeapIndirectPriorityQueue(values, 0, DoubleComparators.OPPOSITE_COMPARATOR);
        this.upper = new DoubleHeapIndirectPriorityQueue(values, 0);
    }

    @Override
    public void enter(int row) {
        if (!numbers.isMissing(row)) {
            values[row] = numbers.toDouble(row);
            (upper.isEmpty() || values[row] <= values[upper.first()] ? lower : upper).enqueue(row);
        }
    }

    @Override
    public void leave(int row) {
        if (!lower.remove(row)) {
            upper.remove(row);
        }
    }

    @Override
    public @Nullable Object result() {
        int size = lower.size() + upper.size();
        if (size == 0) {
            return null;
        }
        BigDecimal place = quantile.placeAmong(size);
        int wanted = place.intValue() + 1;
        while (lower.size() > wanted) {
            upper.enqueue(lower.dequeue());
        }
        while (lower.size() < wanted) {
            lower.enqueue(upper.dequeue());
        }
        return Quantile.between(values[lower.first()], () -> values[upper.first()], place);
    }
}
