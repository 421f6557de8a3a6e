package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.column.TimeColumn;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.UnusableValue;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each row a number from 0 that is in the order of its value. */
final class SortKeys {
    private static final int LETTERS_IN_LONG = 9;
    private static final long MISSING = Long.MIN_VALUE;
    private static final long BOUND = Long.MAX_VALUE / 4;

    private SortKeys() {}

    /** The values of a key, as numbers or times where they all are. */
    static Column typed(Batch batch, Expr key) {
        Column values = key.eval(batch);
        if (isNumeric(batch, values, key.text())) {
            return batch.numbers(values, key.text());
        }
        TimeColumn times = TimeColumn.of(values, batch.conventions());
        // Where clocks change, the time that they show is not in order.
        boolean isInOrder = times != null
                && (times.kind() != TimeColumn.Kind.LOCAL
                        || batch.conventions().dates().zone() instanceof ZoneOffset);
        return times != null && isInOrder ? times : values.compact();
    }

    /** @param values as {@link #typed} gives them, or several such columns joined */
    static long[] of(Batch batch, Column values, String name, boolean descending) {
        long[] keys = values instanceof TimeColumn times
                ? scaled(times.seconds())
                : isNumeric(batch, values, name) ? scaled(batch.numbers(values, name)) : null;
        return fromZero(keys != null ? keys : ranked(batch, values, name), descending);
    }

    /** The values as {@link Batch#ranks} gives them, each different one read once. */
    static Column ranksOf(Batch batch, Item item) {
        Column values = item.expr().eval(batch);
        String name = item.expr().text();
        if (isNumeric(batch, values, name)) {
            return batch.numbers(values, name);
        }
        int[] numbers = new int[batch.size()];
        int[] firstRows = number(values, numbers);
        return batch.select(firstRows).ranks(values.select(firstRows), name).select(numbers);
    }

    private static boolean isNumeric(Batch batch, Column values, String name) {

        return !values.isVerbatim()
                && !values.beginsWithWord(batch.conventions().of(name))
                && !values.readNumbers(batch.conventions().of(name)).hasWords();
    }

    /** The numbers at one scale, or null if they do not fit. */
    private static long @Nullable [] scaled(NumberColumn numbers) {
        int scale = 0;
        for (int row = 0; row < numbers.size(); row++) {
            scale = Math.max(scale, numbers.scale(row));
        }
        long[] keys = new long[numbers.size()];
        for (int row = 0; row < keys.length; row++) {
            if (numbers.scale(row) == scale && numbers.unscaled(row) <= BOUND && numbers.unscaled(row) >= -BOUND) {
                keys[row] = numbers.unscaled(row);
                continue;
            }
            if (numbers.isMissing(row)) {
                keys[row] = MISSING;
                continue;
            }
            long factor = numbers.scale(row) < 0 ? 0 : Numbers.powerOfTen(scale - numbers.scale(row));
            keys[row] = numbers.unscaled(row) * factor;
            if (factor == 0
                    || !Numbers.productFits(numbers.unscaled(row), factor)
                    || keys[row] > BOUND
                    || keys[row] < -BOUND) {
                return null;
            }
        }
        return keys;
    }

    /** Each different value is read and compared once, however many rows have it. */
    private static long[] ranked(Batch batch, Column values, String name) {
        int[] numbers = new int[batch.size()];
        int[] firstRows = number(values, numbers);
        Batch firsts = batch.select(firstRows);
        long[] places = places(firsts, firsts.ranks(values.select(firstRows), name), name);
        long[] keys = new long[numbers.length];
        Arrays.setAll(keys, row -> places[numbers[row]]);
        return keys;
    }

    /** Fills in for each row the number of its value, and gives the first row of each value. */
    private static int[] number(Column values, int[] numbers) {
        IntArrayList firstRows = new IntArrayList();
        Map<@Nullable Object, Integer> known = new HashMap<>();
        int[] firsts = values.firstEqualRows();
        for (int row = 0; row < numbers.length; row++) {
            numbers[row] = firsts != null && firsts[row] < row
                    ? numbers[firsts[row]]
                    : known.computeIfAbsent(values.get(row), first -> known.size());
            if (numbers[row] == firstRows.size()) {
                firstRows.add(row);
            }
        }
        return firstRows.toIntArray();
    }

    private static long[] places(Batch batch, Column column, String name) {
        int[] present = column.presentRows();
        Rank[] ranks = new Rank[batch.size()];
        for (int row : present) {
            ranks[row] = Objects.requireNonNull(Rank.at(column, row));
            try {
                ranks[row].compareWith(ranks[present[0]]);
            } catch (UnusableValue e) {
                throw batch.badValue(row, name, ranks[row].value(), e);
            }
        }
        long[] starts = new long[ranks.length];
        for (int row : present) {
            starts[row] = startOf(ranks[row]);
        }
        IntArrays.mergeSort(
                present,
                (a, b) -> starts[a] != starts[b] ? Long.compare(starts[a], starts[b]) : ranks[a].compareWith(ranks[b]));
        long[] places = new long[batch.size()];
        Arrays.fill(places, MISSING);
        for (int i = 0; i < present.length; i++) {
            boolean tied = i > 0 && ranks[present[i]].compareWith(ranks[present[i - 1]]) == 0;
            places[present[i]] = tied ? places[present[i - 1]] : i;
        }
        return places;
    }

    /** A number that is in the order of the values wherever it differs, and spares most comparisons the look at them. */
    private static long startOf(Rank rank) {
        if (!(rank.meaning() instanceof String text)) {
            return rank.meaning() instanceof Instant moment ? moment.getEpochSecond() : 0;
        }
        long start = 0;
        int letter = 0;
        for (int at = 0; at < LETTERS_IN_LONG; at++) {
            letter = letter == Byte.MAX_VALUE
                    ? letter
                    : at < text.length() ? Math.min(text.charAt(at), Byte.MAX_VALUE) : 0;
            start = start << (Byte.SIZE - 1) | letter;
        }
        return start;
    }

    private static long[] fromZero(long[] keys, boolean descending) {
        long least = BOUND;
        long most = -BOUND;
        for (long key : keys) {
            least = key == MISSING ? least : Math.min(least, key);
            most = Math.max(most, key);
        }
        for (int row = 0; row < keys.length; row++) {
            keys[row] = keys[row] == MISSING
                    ? Math.max(0, most - least + 1)
                    : descending ? most - keys[row] : keys[row] - least;
        }
        return keys;
    }
}
