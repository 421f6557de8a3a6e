package io.aggkit.internal.aggregate;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Rank;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The few best numbers of each group, best first, in primitive arrays. Of equal numbers, the earlier stays ahead. */
final class TopNumbers {
    private final int sign;
    private final int places;
    private long[] unscaled = new long[0];
    private byte[] scales = new byte[0];
    private @Nullable Object @Nullable [] results;

    TopNumbers(int sign, int places) {
        this.sign = sign;
        this.places = places;
    }

    void grow(int groups) {
        int before = scales.length;
        unscaled = Arrays.copyOf(unscaled, Math.multiplyExact(groups, places));
        scales = Arrays.copyOf(scales, unscaled.length);
        Arrays.fill(scales, before, scales.length, NumberColumn.MISSING);
        if (results != null) {
            results = Arrays.copyOf(results, scales.length);
        }
    }

    boolean wouldTake(int group, long value, int scale) {
        return beats(value, scale, (group + 1) * places - 1);
    }

    /** Whether the group's best number is this one. It has one. */
    boolean ties(int group, long value, int scale) {
        return NumberColumn.compare(value, scale, unscaled[group * places], scales[group * places]) == 0;
    }

    private boolean beats(long value, int scale, int at) {
        return scales[at] < 0 || sign * NumberColumn.compare(value, scale, unscaled[at], scales[at]) > 0;
    }

    /** @param result what stands for the number in the result; null for the number itself */
    void take(int group, long value, int scale, @Nullable Object result) {
        if (result != null && results == null) {
            results = new Object[scales.length];
        }
        int at = (group + 1) * places - 1;
        for (; at > group * places && beats(value, scale, at - 1); at--) {
            unscaled[at] = unscaled[at - 1];
            scales[at] = scales[at - 1];
            if (results != null) {
                results[at] = results[at - 1];
            }
        }
        unscaled[at] = value;
        scales[at] = (byte) scale;
        if (results != null) {
            results[at] = result;
        }
    }

    void combine(int group, TopNumbers later, int laterGroup) {
        for (int at = laterGroup * places; at < (laterGroup + 1) * places && later.scales[at] >= 0; at++) {
            if (wouldTake(group, later.unscaled[at], later.scales[at])) {
                take(group, later.unscaled[at], later.scales[at], later.results == null ? null : later.results[at]);
            }
        }
    }

    /** The best number of each group, if the numbers themselves are the results. */
    Optional<Column> best(int[] groups) {
        if (results != null) {
            return Optional.empty();
        }
        NumberColumn best = new NumberColumn(groups.length);
        for (int i = 0; i < groups.length; i++) {
            best.set(i, unscaled[groups[i] * places], scales[groups[i] * places]);
        }
        return Optional.of(best);
    }

    List<Extremes.Entry> entries(int group) {
        List<Extremes.Entry> entries = new ArrayList<>(places);
        for (int at = group * places; at < (group + 1) * places && scales[at] >= 0; at++) {
            BigDecimal number = BigDecimal.valueOf(unscaled[at], scales[at]);
            Object value = scales[at] == 0 ? (Object) unscaled[at] : number;
            Object result = results == null ? null : results[at];
            entries.add(new Extremes.Entry(new Rank(Rank.Kind.NUMBER, number, value), result == null ? value : result));
        }
        return entries;
    }

    void clear(int group) {
        for (int at = group * places; at < (group + 1) * places; at++) {
            scales[at] = NumberColumn.MISSING;
            if (results != null) {
                results[at] = null;
            }
        }
    }
}
