package io.aggkit.aggregate;

import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.NumberColumn;
import io.aggkit.value.Numbers;
import io.aggkit.value.Rank;
import io.aggkit.value.UnusableValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The smallest or largest values, or what a second argument holds in their rows. Ties go to the earlier row. */
final class Extremes extends PerGroup<List<Extremes.Entry>> {
    /** In place of a number of values: one value, not in a list. */
    static final int SINGLE = 0;

    private final int sign;
    private final int top;
    private final String column;
    /** The number that a row must beat in a full group, so that most rows are turned away without an object. */
    private long[] bars = new long[0];

    private byte[] barScales = new byte[0];

    record Entry(Rank rank, Object result) {}

    Extremes(boolean largest, int top, String column) {
        this.sign = largest ? 1 : -1;
        this.top = top;
        this.column = column;
    }

    @Override
    public void grow(int capacity) {
        super.grow(capacity);
        int before = bars.length;
        bars = Arrays.copyOf(bars, capacity);
        barScales = Arrays.copyOf(barScales, capacity);
        Arrays.fill(barScales, before, capacity, NumberColumn.MISSING);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        Column ranks = arguments.column(0);
        NumberColumn numbers = ranks instanceof NumberColumn all ? all : null;
        for (int row = 0; row < groups.length; row++) {
            int group = groups[row];
            if (numbers != null
                    && numbers.scale(row) >= 0
                    && barScales[group] >= 0
                    && sign
                                    * NumberColumn.compare(
                                            numbers.unscaled(row), numbers.scale(row), bars[group], barScales[group])
                            <= 0) {
                continue;
            }
            Rank rank = Rank.at(ranks, row);
            Object result = rank == null
                    ? null
                    : arguments.width() > 1 ? arguments.column(1).get(row) : rank.value();
            if (rank != null && result != null) {
                try {
                    offer(group, new Entry(rank, result));
                } catch (UnusableValue e) {
                    throw arguments.badValue(row, column, rank.value(), e);
                }
            }
        }
    }

    private void offer(int group, Entry entry) {
        int kept = Math.max(1, top);
        List<Entry> best = stateOrNew(group, () -> new ArrayList<>(Math.min(kept, 10)));
        int low = 0;
        int high = best.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sign * entry.rank.compareWith(best.get(middle).rank) > 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        if (low == kept) {
            return;
        }
        if (best.size() == kept) {
            best.remove(kept - 1);
        }
        best.add(low, entry);
        barScales[group] = NumberColumn.MISSING;
        if (best.size() == kept
                && best.get(kept - 1).rank.meaning() instanceof BigDecimal bar
                && bar.scale() >= 0
                && bar.scale() <= Numbers.MAX_SCALE
                && bar.precision() <= Numbers.MAX_SCALE) {
            bars[group] = bar.scaleByPowerOfTen(bar.scale()).longValue();
            barScales[group] = (byte) bar.scale();
        }
    }

    @Override
    Object result(List<Entry> best) {
        return top == SINGLE
                ? best.get(0).result
                : best.stream().map(Entry::result).collect(Collectors.toCollection(ArrayList::new));
    }

    @Override
    void writeState(List<Entry> best, Encoder out) {
        out.writeAll(best, entry -> {
            out.writeValue(entry.rank);
            out.writeValue(entry.result);
        });
    }

    @Override
    void mergeState(int group, Decoder in) {
        in.repeat(() -> offer(group, new Entry(in.read(Rank.class), in.read(Object.class))));
    }

    @Override
    public void clear(int group) {
        super.clear(group);
        barScales[group] = NumberColumn.MISSING;
    }

    @Override
    public boolean canRefuse() {
        return true;
    }
}
