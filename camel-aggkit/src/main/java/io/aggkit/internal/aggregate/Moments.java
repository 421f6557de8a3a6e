package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.DoubleColumn;
import io.aggkit.internal.column.NumberColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Keeps the exact sums that a {@link Statistic} needs, so that its result does not depend on how rows were split. */
final class Moments implements Accumulator {
    private final Statistic statistic;
    private final Count count = new Count();
    private final Sum[] sums;
    private final List<Accumulator> parts = new ArrayList<>();

    Moments(Statistic statistic) {
        this.statistic = statistic;
        this.sums = new Sum[statistic.sums];
        Arrays.setAll(sums, place -> new Sum());
        parts.add(count);
        Collections.addAll(parts, sums);
    }

    @Override
    public void grow(int capacity) {
        parts.forEach(part -> part.grow(capacity));
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        NumberColumn x = arguments.column(0).readNumbers(arguments.conventions());
        if (statistic == Statistic.CORR) {
            NumberColumn y = arguments.column(1).readNumbers(arguments.conventions());
            x = onlyWhere(y, x);
            y = onlyWhere(x, y);
            sums[2].addAll(groups, y);
            sums[3].addProducts(groups, y, y);
            sums[4].addProducts(groups, x, y);
        }
        count.add(groups, arguments.withColumns(x));
        sums[0].addAll(groups, x);
        if (sums.length > 1) {
            sums[1].addProducts(groups, x, x);
        }
    }

    private static NumberColumn onlyWhere(NumberColumn present, NumberColumn values) {
        NumberColumn kept = new NumberColumn(values.size());
        for (int row = 0; row < values.size(); row++) {
            kept.copy(row, present.isMissing(row) ? present : values, row);
        }
        return kept;
    }

    @Override
    public Column finish(int[] groups) {
        return DoubleColumn.of(groups.length, i -> {
            long values = count.of(groups[i]);
            double mean = statistic == Statistic.AVG ? sums[0].quickMean(groups[i], values) : Double.NaN;
            return Double.isNaN(mean)
                    ? Objects.requireNonNullElse(
                            statistic.of(values, place -> sums[place].of(groups[i])), DoubleColumn.MISSING)
                    : mean;
        });
    }

    @Override
    public void combine(int group, Accumulator other, int otherGroup) {
        for (int part = 0; part < parts.size(); part++) {
            parts.get(part).combine(group, ((Moments) other).parts.get(part), otherGroup);
        }
    }

    @Override
    public void write(int group, Encoder out) {
        parts.forEach(part -> part.write(group, out));
    }

    @Override
    public void merge(int group, Decoder in) {
        parts.forEach(part -> part.merge(group, in));
    }

    @Override
    public void clear(int group) {
        parts.forEach(part -> part.clear(group));
    }

    @Override
    public long bytes(int groups, long rows, long valueBytes) {
        return parts.stream()
                .mapToLong(part -> part.bytes(groups, rows, valueBytes))
                .sum();
    }
}
