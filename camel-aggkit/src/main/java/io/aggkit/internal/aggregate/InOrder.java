package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an aggregate that follows the order of its rows, for groups that are combined in another order. It keeps the rows
 * that can decide the result. A further argument, the last, is each row's place in the input.
 */
final class InOrder extends PerGroup<InOrder.Rows> {
    private final Supplier<Accumulator> accumulators;
    private final Accumulator kind;
    private final Conventions conventions;

    private record Entry(long place, List<@Nullable Object> arguments) {}

    static final class Rows {
        private List<Entry> entries = new ArrayList<>(2);
        private int decisive;
    }

    InOrder(Supplier<Accumulator> accumulators, Conventions conventions) {
        this.accumulators = accumulators;
        this.kind = accumulators.get();
        this.conventions = conventions;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        int width = arguments.width() - 1;
        NumberColumn places = arguments.column(width).readNumbers(conventions);
        for (int row = 0; row < groups.length; row++) {
            List<@Nullable Object> values = new ArrayList<>(width);
            for (int argument = 0; argument < width; argument++) {
                values.add(arguments.column(argument).get(row));
            }
            Rows rows = stateOrNew(groups[row], Rows::new);
            rows.entries.add(new Entry(places.unscaled(row), values));
            prune(rows);
        }
    }

    private void prune(Rows rows) {
        if (rows.entries.size() > 2 * rows.decisive + 2 && !kind.growsWithRows()) {
            List<Entry> all = rows.entries;
            rows.entries = IntStream.of(kind.decisiveRows(sorted(all)))
                    .mapToObj(all::get)
                    .collect(Collectors.toCollection(ArrayList::new));
            rows.decisive = rows.entries.size();
        }
    }

    /** Sorts the entries, of which there is at least one, and gives their arguments. */
    private Batch sorted(List<Entry> entries) {
        entries.sort(Comparator.comparingLong(Entry::place));
        Column[] columns = new Column[entries.get(0).arguments.size()];
        Arrays.setAll(
                columns,
                argument -> ObjectColumn.of(
                        entries.size(), row -> entries.get(row).arguments.get(argument)));
        return new Batch(entries.size(), columns, row -> entries.get(row).place + 1, conventions, new BatchFindings(0));
    }

    @Override
    @Nullable
    Object result(Rows rows) {
        Accumulator inner = accumulators.get();
        inner.grow(1);
        if (!rows.entries.isEmpty()) {
            inner.add(new int[rows.entries.size()], sorted(rows.entries));
        }
        return inner.finish(new int[1]).get(0);
    }

    @Override
    @Nullable
    Object resultOfNothing() {
        return result(new Rows());
    }

    @Override
    void writeState(Rows rows, Encoder out) {
        out.writeAll(rows.entries, entry -> {
            out.writeLong(entry.place);
            out.writeValues(entry.arguments);
        });
    }

    @Override
    Rows readState(Decoder in) {
        Rows rows = new Rows();
        in.repeat(() -> rows.entries.add(new Entry(in.readLong(), in.readValues())));
        return rows;
    }

    @Override
    void combineState(int group, Rows other) {
        Rows rows = stateOrNew(group, Rows::new);
        rows.entries.addAll(other.entries);
        prune(rows);
    }

    @Override
    public boolean canRefuse() {
        return kind.canRefuse();
    }

    @Override
    public boolean growsWithRows() {
        return kind.growsWithRows();
    }

    @Override
    public boolean keepsEveryValue() {
        return kind.growsWithRows();
    }
}
