package io.aggkit.internal.format.xlsx;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Row;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.format.csv.TableRules;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Takes the columns in use out of the rows of a sheet. */
final class SheetColumns {
    private final List<String> names;
    private final NavigableSet<Integer> kept = new TreeSet<>();
    private final Schema schema;
    private final boolean wholeRows;
    private final Conventions conventions;
    private int widest;

    SheetColumns(TableRules rules, Projection projection) {
        this.names = rules.names();
        this.wholeRows = projection.readsWholeRow();
        this.conventions = projection.conventions();
        this.widest = rules.usualCells();
        for (String name : projection.names()) {
            int place = Names.indexOf(name, names);
            if (place < 0) {
                throw Names.unknownColumn(name, names);
            }
            kept.add(place);
        }
        IntStream.range(0, wholeRows ? names.size() : 0).forEach(kept::add);
        this.schema = new Schema(kept.stream().map(names::get).toList());
    }

    Column of(List<SheetRow> rows) {
        List<Column> columns = new ArrayList<>();
        for (int place : kept) {
            columns.add(ObjectColumn.of(
                    rows.size(), row -> conventions.clean(rows.get(row).value(place))));
        }
        RowColumn table = new RowColumn(schema, columns, rows.size());
        int extent = rows.stream().mapToInt(row -> row.extent).max().orElse(0);
        widest = Math.max(widest, extent);
        return wholeRows && extent > names.size()
                ? ObjectColumn.of(rows.size(), row -> widened(table.get(row), rows.get(row)))
                : table;
    }

    /** A cell beyond the columns that every row has belongs to the row that fills it. */
    private Row widened(Row row, SheetRow cells) {
        for (int place = names.size(); place < cells.extent; place++) {
            Object value = conventions.clean(cells.value(place));
            if (value != null) {
                String name = Shape.positionalName(place);
                while (names.contains(name)) {
                    name += "_";
                }
                row.put(name, value);
            }
        }
        return row;
    }

    /** Call it at the end: without a header, a column in use may be one that only a late row has. */
    void requireAll() {
        if (widest < names.size()) {
            throw Names.unknownColumn(names.get(names.size() - 1), names.subList(0, widest));
        }
    }
}
