package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.RowRoutes;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Groups rows twice, into result rows and into result columns, and keeps aggregates for each cell that has rows. */
public final class PivotOperator extends GroupingOperator {
    /** The cell that stands for all those without rows. */
    private static final int EMPTY = 0;

    private static final long CELL_BYTES = 32;

    /** In place of the number of a column. */
    private static final int TOTALS = Integer.MAX_VALUE;

    private final Grouper columns;

    private final Layout layout;

    private final Long2IntOpenHashMap cells = new Long2IntOpenHashMap();
    private final IntArrayList freeCells = new IntArrayList();

    /** @param totals the heading of a last column for all values together, if there is one */
    public record Layout(
            List<String> keyNames,
            List<Item> select,
            @Nullable String totals) {}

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
        int[] columnOfRow = columnsOf(prepared);
        add(rows.assign(prepared), columnOfRow, prepared);
    }

    private int[] columnsOf(Batch prepared) {
        int[] columnOfRow = columns.assign(prepared);
        requireFewColumns();
        return columnOfRow;
    }

    @Override
    void observe(Batch prepared) {
        columnsOf(prepared);
    }

    /** They share their columns, and so take turns. */
    @Override
    GroupingOperator sibling(Grouper keys) {
        return new PivotOperator(keys, columns, aggregates.fresh(), layout, conventions);
    }

    @Override
    void addLarge(int group, Iterable<Batch> prepared, long count, Workspace space) {
        try (SpillFile file = space.newFile()) {
            List<BatchStore> byColumn = RowRoutes.stores(columns.capacity(), space, file);
            prepared.forEach(batch -> RowRoutes.distribute(batch, columnsOf(batch), byColumn));
            for (int column = 0; column < byColumn.size(); column++) {
                BatchStore own = byColumn.get(column);
                if (own.rows() > 0) {
                    aggregates.addLarge(cell(group, column), own, own.rows(), space);
                }
                own.clear();
            }
        }
        if (layout.totals != null) {
            aggregates.addLarge(cell(group, TOTALS), prepared, count, space);
        }
    }

    @Override
    long bytesOfEmptyRow() {
        return (long) columns.capacity() * layout.select.size() * CELL_BYTES;
    }

    @Override
    public long bytes() {
        return super.bytes() + cells.size() * CELL_BYTES;
    }

    @Override
    void add(int[] groups, Batch prepared) {
        add(groups, columnsOf(prepared), prepared);
    }

    private void add(int[] own, int[] columnOfRow, Batch prepared) {
        for (int[] groups = own; groups != null; groups = rows.totalsOf(groups)) {
            add(groups, row -> columnOfRow[row], prepared);
            if (layout.totals != null) {
                add(groups, row -> TOTALS, prepared);
            }
        }
    }

    private void add(int[] groups, IntUnaryOperator columnOfRow, Batch prepared) {
        int[] cellOfRow = new int[groups.length];
        for (int row = 0; row < groups.length; row++) {
            cellOfRow[row] = cell(groups[row], columnOfRow.applyAsInt(row));
        }
        aggregates.add(cellOfRow, prepared);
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
        List<Column> result =
                new ArrayList<>(groups.keys().stream().limit(names.size()).toList());
        Grouper.Groups headings = columns.takeAll();
        for (int column : withTotals(IntStream.of(headings.numbers())).toArray()) {
            int[] cellOfRow = new int[groups.numbers().length];
            Arrays.setAll(cellOfRow, i -> cells.get(place(groups.numbers()[i], column)));
            Batch finished = aggregates.finish(cellOfRow, List.of(), conventions, effort);
            String heading = column == TOTALS
                    ? Objects.requireNonNull(layout.totals)
                    : headings.keys().stream()
                            .map(part -> heading(part.get(column)))
                            .collect(Collectors.joining("_"));
            for (Item item : layout.select) {
                names.add(layout.select.size() == 1 ? heading : heading + "_" + item.name());
                result.add(item.expr().eval(finished));
            }
        }
        return Finished.of(
                groups.keys(),
                new RowColumn(Item.schemaOf(names), result, names.isEmpty() ? 0 : groups.numbers().length));
    }

    private IntStream withTotals(IntStream numbers) {
        return layout.totals == null ? numbers : IntStream.concat(numbers, IntStream.of(TOTALS));
    }

    private static String heading(@Nullable Object value) {
        return value == null ? "null" : Values.text(value);
    }

    @Override
    public void write(Encoder out) {
        columns.write(out, column -> {});
        rows.write(out, row -> {
            List<Integer> filled = withTotals(IntStream.range(0, columns.capacity()))
                    .filter(column -> cells.containsKey(place(row, column)))
                    .boxed()
                    .toList();
            out.writeAll(filled, column -> {
                out.writeLong(Math.min(column, columns.capacity()));
                aggregates.write(cell(row, column), out);
            });
        });
    }

    @Override
    public void read(Decoder in) {
        columns.read(in, column -> {});
        int[] numbers = withTotals(IntStream.range(0, columns.capacity())).toArray();
        rows.read(in, row -> in.repeat(() -> aggregates.read(cell(row, numbers[in.readBelow(numbers.length)]), in)));
    }
}
