package io.aggkit.internal.column;

import io.aggkit.internal.object.Shape;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Whole rows of any {@link Shape} as tables: the rows that have the same columns make one {@link RowColumn}. */
public final class Tables {
    private Tables() {}

    public interface Change {
        /** @param matching gives, of a column that is as long as all rows, the values for this table */
        Column apply(RowColumn table, UnaryOperator<Column> matching);
    }

    /** Changes each table, and gives the new rows in the order of the old ones. A missing row has no columns. */
    public static Column change(Column rows, Change change) {
        Column tables = of(rows);
        if (tables instanceof RowColumn only) {
            return change.apply(only, UnaryOperator.identity());
        }
        Mixed mixed = (Mixed) tables;
        List<Column> changed = new ArrayList<>();
        for (int part = 0; part < mixed.parts.size(); part++) {
            IntArrayList own = mixed.rowsOfPart.get(part);
            Column table = mixed.parts.get(part);
            changed.add(change(
                    table,
                    (inner, matching) -> change.apply(inner, all -> matching.apply(all.select(own.toIntArray())))));
        }
        return new Mixed(changed, mixed.rowsOfPart, mixed.partOfRow, mixed.rowInPart);
    }

    /** The same rows, in the form that {@link #change} takes without further work. */
    public static Column of(Column rows) {
        if (rows instanceof RowColumn || rows instanceof Mixed) {
            return rows;
        }
        Map<List<String>, Integer> partOfNames = new HashMap<>();
        List<List<String>> headers = new ArrayList<>();
        List<List<@Nullable Object>> cells = new ArrayList<>();
        List<IntArrayList> rowsOfPart = new ArrayList<>();
        int[] partOfRow = new int[rows.size()];
        int[] rowInPart = new int[rows.size()];
        List<String> names = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        int part = -1;
        for (int place = 0; place < rows.size(); place++) {
            Object row = rows.get(place);
            names.clear();
            values.clear();
            if (row != null) {
                Shape.of(row).forEach(row, (name, value) -> {
                    names.add(name);
                    values.add(value);
                });
            }
            if (part < 0 || !names.equals(headers.get(part))) {
                List<String> header = List.copyOf(names);
                part = partOfNames.computeIfAbsent(header, first -> headers.size());
                if (part == headers.size()) {
                    headers.add(header);
                    cells.add(new ArrayList<>());
                    rowsOfPart.add(new IntArrayList());
                }
            }
            partOfRow[place] = part;
            rowInPart[place] = rowsOfPart.get(part).size();
            rowsOfPart.get(part).add(place);
            cells.get(part).addAll(values);
        }
        List<Column> parts = new ArrayList<>();
        for (List<String> header : headers) {
            parts.add(table(
                    header,
                    cells.get(parts.size()),
                    rowsOfPart.get(parts.size()).size()));
        }
        return parts.size() == 1 ? parts.get(0) : new Mixed(parts, rowsOfPart, partOfRow, rowInPart);
    }

    private static RowColumn table(List<String> names, List<@Nullable Object> cells, int size) {
        int width = names.size();
        return new RowColumn(
                new Schema(names),
                IntStream.range(0, width)
                        .<Column>mapToObj(place -> ObjectColumn.of(size, row -> cells.get(row * width + place)))
                        .toList(),
                size);
    }

    /** One column after the other. Tables of the same columns stay one. */
    public static Column join(List<Column> all) {
        List<Column> parts = all.size() == 1
                ? all
                : all.stream().filter(part -> part.size() > 0).toList();
        if (parts.size() < 2
                || !(parts.get(0) instanceof RowColumn first)
                || !parts.stream()
                        .allMatch(part -> part instanceof RowColumn table
                                && table.schema().equals(first.schema()))) {
            return JoinedColumn.of(parts);
        }
        return new RowColumn(
                first.schema(),
                IntStream.range(0, first.schema().names().size())
                        .mapToObj(place -> JoinedColumn.of(parts.stream()
                                .map(part -> ((RowColumn) part).column(place))
                                .toList()))
                        .toList(),
                parts.stream().mapToInt(Column::size).reduce(0, Math::addExact));
    }

    private static final class Mixed extends Column {
        private final List<Column> parts;
        private final List<IntArrayList> rowsOfPart;
        private final int[] partOfRow;
        private final int[] rowInPart;

        Mixed(List<Column> parts, List<IntArrayList> rowsOfPart, int[] partOfRow, int[] rowInPart) {
            this.parts = parts;
            this.rowsOfPart = rowsOfPart;
            this.partOfRow = partOfRow;
            this.rowInPart = rowInPart;
        }

        @Override
        public int size() {
            return partOfRow.length;
        }

        @Override
        public @Nullable Object get(int row) {
            return parts.get(partOfRow[row]).get(rowInPart[row]);
        }
    }
}
