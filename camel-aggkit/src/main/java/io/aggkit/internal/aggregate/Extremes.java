package io.aggkit.internal.aggregate;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The smallest or largest values, or what a second argument holds in their rows. Ties go to the earlier row. A group
 * is kept in {@link TopNumbers} until it meets a value that is no plain number, and as a list from then on.
 */
final class Extremes implements Accumulator {
    /** In place of a number of values: one value, not in a list. */
    static final int SINGLE = 0;

    private static final int MOST_NUMBERS_KEPT = 8;
    private static final int ENTRY_BYTES = 200;

    private final int sign;
    private final int top;
    private final String column;
    private final boolean isBy;
    private final @Nullable TopNumbers numbersKept;
    private final Map<Integer, List<Entry>> lists = new HashMap<>();

    record Entry(Rank rank, Object result) {}

    /** @param isBy whether a second argument gives the results */
    Extremes(boolean largest, int top, String column, boolean isBy) {
        this.isBy = isBy;
        this.sign = largest ? 1 : -1;
        this.top = top;
        this.column = column;
        this.numbersKept = top <= MOST_NUMBERS_KEPT ? new TopNumbers(sign, Math.max(1, top)) : null;
    }

    @Override
    public void grow(int capacity) {
        if (numbersKept != null) {
            numbersKept.grow(capacity);
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        Column ranks = arguments.column(0);
        Column results = arguments.width() > 1 ? arguments.column(1) : null;
        NumberColumn numbers = ranks instanceof NumberColumn all ? all : null;
        for (int row = 0; row < groups.length; row++) {
            int group = groups[row];
            if (numbersKept == null
                    || numbers == null
                    || numbers.scale(row) < 0
                    || (!lists.isEmpty() && lists.containsKey(group))) {
                addToList(group, arguments, row);
            } else if (numbersKept.wouldTake(group, numbers.unscaled(row), numbers.scale(row))
                    && (results == null || !results.isMissing(row))) {
                numbersKept.take(
                        group, numbers.unscaled(row), numbers.scale(row), results == null ? null : results.get(row));
            }
        }
    }

    private void addToList(int group, Batch arguments, int row) {
        Rank rank = Rank.at(arguments.column(0), row);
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

    private List<Entry> entries(int group) {
        List<Entry> listed = lists.get(group);
        return listed != null ? listed : numbersKept == null ? new ArrayList<>() : numbersKept.entries(group);
    }

    private void offer(int group, Entry entry) {
        List<Entry> best = entries(group);
        lists.put(group, best);
        int kept = Math.max(1, top);
        int low = 0;
        int high = best.size();
        // Most values lose to the last one, so the search starts there.
        for (int middle = high - 1; low < high; middle = (low + high) >>> 1) {
            if (sign * entry.rank.compareWith(best.get(middle).rank) > 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        if (low < kept) {
            if (best.size() == kept) {
                best.remove(kept - 1);
            }
            best.add(low, entry);
        }
    }

    @Override
    public Column finish(int[] groups) {
        Optional<Column> numbers =
                top == SINGLE && numbersKept != null && lists.isEmpty() ? numbersKept.best(groups) : Optional.empty();
        return numbers.orElseGet(() -> ObjectColumn.of(groups.length, i -> result(entries(groups[i]))));
    }

    private @Nullable Object result(List<Entry> best) {
        if (best.isEmpty()) {
            return null;
        }
        return top == SINGLE
                ? best.get(0).result
                : best.stream().map(Entry::result).collect(Collectors.toCollection(ArrayList::new));
    }

    @Override
    public void combine(int group, Accumulator other, int otherGroup) {
        Extremes later = (Extremes) other;
        if (numbersKept != null && !lists.containsKey(group) && !later.lists.containsKey(otherGroup)) {
            numbersKept.combine(group, Objects.requireNonNull(later.numbersKept), otherGroup);
        } else {
            for (Entry entry : later.entries(otherGroup)) {
                try {
                    offer(group, entry);
                } catch (UnusableValue e) {
                    throw new AggkitException(
                            "In column " + column + ": " + Values.quote(entry.rank.value()) + " " + e.getMessage(), e);
                }
            }
        }
    }

    @Override
    public void write(int group, Encoder out) {
        List<Entry> best = entries(group);
        out.writeBoolean(!best.isEmpty());
        if (!best.isEmpty()) {
            out.writeAll(best, entry -> {
                out.writeValue(entry.rank);
                out.writeValue(entry.result);
            });
        }
    }

    @Override
    public void merge(int group, Decoder in) {
        if (in.readBoolean()) {
            in.repeat(() -> offer(group, new Entry(in.read(Rank.class), in.read(Object.class))));
        }
    }

    @Override
    public void clear(int group) {
        if (numbersKept != null) {
            numbersKept.clear(group);
        }
        if (!lists.isEmpty()) {
            lists.remove(group);
        }
    }

    @Override
    public boolean canRefuse() {
        return true;
    }

    @Override
    public boolean followsOrder() {
        return isBy;
    }

    @Override
    public int[] decisiveRows(Batch arguments) {
        Extremes best = new Extremes(sign > 0, top, column, true);
        best.grow(1);
        Column numbers =
                ObjectColumn.of(arguments.size(), row -> arguments.column(1).isMissing(row) ? null : row);
        best.add(new int[arguments.size()], arguments.withColumns(arguments.column(0), numbers));
        return best.entries(0).stream()
                .mapToInt(entry -> (Integer) entry.result)
                .sorted()
                .toArray();
    }

    @Override
    public long bytes(int groups, long rows, long valueBytes) {
        long numbers =
                numbersKept == null ? 0 : (long) groups * Math.max(1, top) * (Long.BYTES + 1 + (isBy ? valueBytes : 0));
        return numbers + Math.min(rows, (long) lists.size() * Math.max(1, top)) * (ENTRY_BYTES + valueBytes);
    }
}
