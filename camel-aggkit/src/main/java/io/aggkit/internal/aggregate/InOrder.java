package io.aggkit.internal.aggregate;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.column.Sizes;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.UnusableValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an aggregate that follows the order of its rows, for rows that come in another order. The last arguments are the
 * keys of that order, as {@link Batch#ranks} gives them. It keeps the rows that can decide the result.
 */
final class InOrder extends PerGroup<InOrder.Rows> {
    private final Supplier<Accumulator> accumulators;
    private final Accumulator kind;
    private final List<Key> keys;
    private final Conventions conventions;

    /** Where one row decides: by group, a number that the first key has reached. A row that falls short of it needs no look. */
    private final @Nullable TopNumbers reached;

    record Key(String name, boolean descending) {}

    static final class Rows {
        /** The arguments of each. Those that the keys tie are in the order in which they came. */
        private List<@Nullable Object[]> entries = new ArrayList<>(1);

        private int decisive;
    }

    InOrder(Supplier<Accumulator> accumulators, List<Key> keys, Conventions conventions) {
        this.accumulators = accumulators;
        this.kind = accumulators.get();
        this.keys = keys;
        this.conventions = conventions;
        this.reached = kind instanceof Pick pick
                ? new TopNumbers(pick.takesLast() == keys.get(0).descending ? -1 : 1, 1)
                : null;
    }

    @Override
    public void grow(int capacity) {
        super.grow(capacity);
        if (reached != null) {
            reached.grow(capacity);
        }
    }

    @Override
    public void clear(int group) {
        super.clear(group);
        if (reached != null) {
            reached.clear(group);
        }
    }

    private boolean fallsShort(int group, Column firstKeys, int row) {
        if (reached == null || !(firstKeys instanceof NumberColumn numbers) || numbers.scale(row) < 0) {
            return false;
        }
        if (reached.wouldTake(group, numbers.unscaled(row), numbers.scale(row))) {
            reached.take(group, numbers.unscaled(row), numbers.scale(row), null);
            return false;
        }
        return !reached.ties(group, numbers.unscaled(row), numbers.scale(row));
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        int width = arguments.width() - keys.size();
        for (int row = 0; row < groups.length; row++) {
            if ((kind.skipsMissing() && arguments.column(0).isMissing(row))
                    || fallsShort(groups[row], arguments.column(width), row)) {
                continue;
            }
            Rows rows = stateOrNew(groups[row], Rows::new);
            @Nullable Object[] entry = new Object[arguments.width()];
            for (int key = 0; key < keys.size(); key++) {
                entry[width + key] = arguments.column(width + key).get(row);
                requireOrder(rows.entries, entry[width + key], width + key, arguments, row);
            }
            if (makeWayFor(entry, rows)) {
                for (int argument = 0; argument < width; argument++) {
                    entry[argument] = arguments.column(argument).get(row);
                }
                rows.entries.add(entry);
                prune(rows);
            }
        }
    }

    /** Refuses a key of another kind as it comes, since its row is not known at the end. */
    private void requireOrder(
            List<@Nullable Object[]> earlier, @Nullable Object key, int place, Batch arguments, int row) {
        for (int other = earlier.size() - 1; key != null && other >= 0; other--) {
            Object known = earlier.get(other)[place];
            if (known != null) {
                try {
                    Rank.compare(key, known);
                    return;
                } catch (UnusableValue e) {
                    String name = keys.get(place - arguments.width() + keys.size()).name;
                    throw arguments.badValue(row, name, key instanceof Rank rank ? rank.value() : key, e);
                }
            }
        }
    }

    /** Where one row decides, only that is kept. Gives false if it is not this one. */
    private boolean makeWayFor(@Nullable Object[] entry, Rows rows) {
        if (!(kind instanceof Pick pick) || rows.entries.size() != 1) {
            return true;
        }
        boolean wins = pick.takesLast() == (compare(entry, rows.entries.get(0)) >= 0);
        if (wins) {
            rows.entries.clear();
        }
        return wins;
    }

    /** Missing keys come last, in both directions. */
    private int compare(@Nullable Object[] entry, @Nullable Object[] other) {
        for (int key = 0, place = entry.length - keys.size(); key < keys.size(); key++, place++) {
            Object own = entry[place];
            Object others = other[place];
            try {
                int order = own == null || others == null
                        ? Boolean.compare(own == null, others == null)
                        : keys.get(key).descending ? Rank.compare(others, own) : Rank.compare(own, others);
                if (order != 0) {
                    return order;
                }
            } catch (UnusableValue e) {
                throw new AggkitException("In column " + keys.get(key).name + ": a value " + e.getMessage(), e);
            }
        }
        return 0;
    }

    private void prune(Rows rows) {
        if (rows.entries.size() > 2 * rows.decisive + 2 && !kind.keepsEveryValue()) {
            List<@Nullable Object[]> all = rows.entries;
            rows.entries = IntStream.of(kind.decisiveRows(sorted(all)))
                    .mapToObj(all::get)
                    .collect(Collectors.toCollection(ArrayList::new));
            rows.decisive = rows.entries.size();
        }
    }

    /** Sorts the entries, and gives the arguments before their keys. */
    private Batch sorted(List<@Nullable Object[]> entries) {
        entries.sort(this::compare);
        Column[] columns = new Column[entries.isEmpty() ? 0 : entries.get(0).length - keys.size()];
        Arrays.setAll(columns, argument -> ObjectColumn.of(entries.size(), row -> entries.get(row)[argument]));
        return Batch.of(entries.size(), conventions, columns);
    }

    @Override
    public int[] decisiveRows(Batch arguments) {
        List<@Nullable Object[]> entries = new ArrayList<>();
        IdentityHashMap<@Nullable Object[], Integer> rowOf = new IdentityHashMap<>();
        for (int row = 0; row < arguments.size(); row++) {
            @Nullable Object[] entry = new Object[arguments.width()];
            for (int argument = 0; argument < entry.length; argument++) {
                entry[argument] = arguments.column(argument).get(row);
            }
            entries.add(entry);
            rowOf.put(entry, row);
        }
        return IntStream.of(kind.decisiveRows(sorted(entries)))
                .map(place -> Objects.requireNonNull(rowOf.get(entries.get(place))))
                .sorted()
                .toArray();
    }

    @Override
    @Nullable
    Object result(Rows rows) {
        return Aggregate.ofAll(accumulators, sorted(rows.entries));
    }

    @Override
    @Nullable
    Object resultOfNothing() {
        return result(new Rows());
    }

    @Override
    void writeState(Rows rows, Encoder out) {
        out.writeAll(rows.entries, entry -> out.writeValues(Arrays.asList(entry)));
    }

    @Override
    Rows readState(Decoder in) {
        Rows rows = new Rows();
        in.repeat(() -> rows.entries.add(in.readValues().toArray()));
        return rows;
    }

    @Override
    void combineState(int group, Rows other) {
        Rows rows = stateOrNew(group, Rows::new);
        for (@Nullable Object[] entry : other.entries) {
            if (makeWayFor(entry, rows)) {
                rows.entries.add(entry);
            }
        }
        prune(rows);
    }

    @Override
    public boolean canRefuse() {
        return true;
    }

    @Override
    public boolean followsOrder() {
        return true;
    }

    @Override
    public boolean skipsMissing() {
        return kind.skipsMissing();
    }

    @Override
    public boolean growsWithRows() {
        return kind.growsWithRows();
    }

    @Override
    public boolean keepsEveryValue() {
        return kind.keepsEveryValue();
    }

    @Override
    public long bytesPerRow(long valueBytes) {
        return growsWithRows() ? valueBytes + (keys.size() + 8L) * Sizes.REFERENCE : 0;
    }
}
