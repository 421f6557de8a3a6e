package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Groups rows twice, into result rows and into result columns, and keeps aggregates for each cell that has rows. */
public final class PivotOperator extends GroupingOperator {
    /** The cell that stands for all those without rows. */
    private static final int EMPTY = 0;

    private final Grouper columns;

    private final Layout layout;

    private final Long2IntOpenHashMap cells = new Long2IntOpenHashMap();
    private final IntArrayList freeCells = new IntArrayList();

    public record Layout(List<String> keyNames, List<Item> select) {}

    public PivotOperator(
            Grouper rows, Grouper columns, GroupAggregates aggregates, Layout layout, Conventions conventions) {
        super(rows, aggregates, conventions);
        this.columns = columns;

        this.layout = layout;

        aggregates.reserve(EMPTY + 1);
    }

    @Override
    public void add(Batch input) {
        Batch prepared = rows.withPlaces(input);
        int[] columnOfRow = columns.assign(prepared);
        requireFewColumns();
        int[] groups = rows.assign(prepared);
        for (int row = 0; row < groups.length; row++) {
            groups[row] = cell(groups[row], columnOfRow[row]);
        }
        aggregates.add(groups, prepared);
    }

    private void requireFewColumns() {
        int most = conventions.limits().maxPivotColumns();
        if ((long) columns.capacity() * layout.select.size() > most) {
            throw Limits.exceeded("The number of pivot columns", "maxPivotColumns", most);
        }
    }

    @Override
    void combine(int group, GroupingOperator other, int otherGroup) {
        PivotOperator later = (PivotOperator) other;
        for (int column = 0; column < later.columns.capacity(); column++) {
            int cell = later.cells.get(place(otherGroup, column));
            if (cell != EMPTY) {
                int own = equals(later) ? column : columns.adopt(later.columns, column);
                aggregates.combine(cell(group, own), later.aggregates, cell);
            }
        }
        requireFewColumns();
    }

    @Override
    void settle(int group) {
        for (int column = 0; column < columns.capacity(); column++) {
            int cell = cells.get(place(group, column));
            if (cell != EMPTY) {
                aggregates.settle(cell);
            }
        }
    }

    private static long place(int row, int column) {
        return (long) row << Integer.SIZE | column;
    }

    private int cell(int row, int column) {
        int cell = cells.get(place(row, column));
        if (cell == EMPTY) {
            cell = freeCells.isEmpty() ? cells.size() + 1 : freeCells.popInt();
            cells.put(place(row, column), cell);
            aggregates.reserve(cell + 1);
        }
        return cell;
    }

    @Override
    void clear(int group) {
        for (int column = 0; column < columns.capacity(); column++) {
            int cell = cells.remove(place(group, column));
            if (cell != EMPTY) {
                aggregates.clear(cell);
                freeCells.add(cell);
            }
        }
    }

    @Override
    public List<Object> contents() {
        Grouper.Groups open = rows.peek();
        Grouper.Groups headings = columns.peek();
        List<Object> contents = new ArrayList<>();
        for (int i = 0; i < open.numbers().length; i++) {
            for (int column : headings.numbers()) {
                int row = i;
                Stream<@Nullable Object> keys = Stream.concat(
                        open.keys().stream().map(part -> part.get(row)),
                        headings.keys().stream().map(part -> part.get(column)));
                contents.add(aggregates.contents(cells.get(place(open.numbers()[row], column)), keys));
            }
        }
        return contents;
    }

    @Override
    Batch finish(Grouper.Groups groups, GroupAggregates.Effort effort) {
        List<String> names = new ArrayList<>(layout.keyNames);
        List<Column> result = new ArrayList<>(groups.keys());
        Grouper.Groups headings = columns.takeAll();
        for (int column : headings.numbers()) {
            int[] cellOfRow = new int[groups.numbers().length];
            Arrays.setAll(cellOfRow, i -> cells.get(place(groups.numbers()[i], column)));
            Batch finished = aggregates.finish(cellOfRow, List.of(), conventions, effort);
            String heading = headings.keys().stream()
                    .map(part -> heading(part.get(column)))
                    .collect(Collectors.joining("_"));
            for (Item item : layout.select) {
                names.add(layout.select.size() == 1 ? heading : heading + "_" + item.name());
                result.add(item.expr().eval(finished));
            }
        }
        return Finished.of(
                groups.keys(),
                new RowColumn(Layouts.schema(names), result, names.isEmpty() ? 0 : groups.numbers().length));
    }

    private static String heading(@Nullable Object value) {
        return value == null ? "null" : Values.text(value);
    }

    @Override
    public void write(Encoder out) {
        columns.write(out, column -> {});
        rows.write(out, row -> {
            List<Integer> filled = IntStream.range(0, columns.capacity())
                    .filter(column -> cells.containsKey(place(row, column)))
                    .boxed()
                    .toList();
            out.writeAll(filled, column -> {
                out.writeLong(column);
                aggregates.write(cell(row, column), out);
            });
        });
    }

    @Override
    public void read(Decoder in) {
        columns.read(in, column -> {});
        rows.read(in, row -> in.repeat(() -> aggregates.read(cell(row, in.readBelow(columns.capacity())), in)));
    }
}
