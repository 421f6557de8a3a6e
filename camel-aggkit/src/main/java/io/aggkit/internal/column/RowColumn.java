package io.aggkit.internal.column;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Whole rows, kept column by column. A {@link Row} is made when one is asked for. */
public final class RowColumn extends Column {
    private final Schema schema;
    private final List<Column> columns;
    private final int size;

    public RowColumn(Schema schema, List<Column> columns, int size) {
        this.schema = schema;
        this.columns = columns;
        this.size = size;
    }

    public Schema schema() {
        return schema;
    }

    public Column column(int place) {
        return columns.get(place);
    }

    /** The columns with these names, in their order. */
    public RowColumn keeping(Predicate<String> names) {
        List<String> kept = schema.names().stream().filter(names).toList();
        return kept.size() == columns.size()
                ? this
                : new RowColumn(
                        new Schema(kept),
                        kept.stream()
                                .map(name -> columns.get(schema.placeOf(name)))
                                .toList(),
                        size);
    }

    RowColumn named(Schema other) {
        return new RowColumn(other, columns, size);
    }

    public RowColumn withColumn(int place, Column column) {
        List<Column> changed = new ArrayList<>(columns);
        changed.set(place, column);
        return new RowColumn(schema, changed, size);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Row get(int row) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int place = 0; place < values.length; place++) {
            values[place] = columns.get(place).get(row);
        }
        return new Row(schema, values);
    }

    @Override
    public boolean isMissing(int row) {
        return false;
    }

    @Override
    public RowColumn slice(int from, int to) {
        return each(to - from, column -> column.slice(from, to));
    }

    @Override
    public RowColumn select(int[] rows) {
        return each(rows.length, column -> column.select(rows));
    }

    @Override
    public RowColumn pick(int[] rows) {
        return each(rows.length, column -> column.pick(rows));
    }

    @Override
    public RowColumn compact() {
        return each(size, Column::compact);
    }

    private RowColumn each(int rows, UnaryOperator<Column> change) {
        List<Column> changed = new ArrayList<>(columns);
        changed.replaceAll(change);
        return new RowColumn(schema, changed, rows);
    }

    @Override
    public long bytes() {
        return columns.stream()
                .mapToLong(column -> Sizes.COLUMN + column.bytes())
                .sum();
    }

    @Override
    protected Column joinAll(List<Column> parts, int all) {
        if (!parts.stream().allMatch(part -> ((RowColumn) part).schema.equals(schema))) {
            return JoinedColumn.of(parts);
        }
        List<Column> joined = new ArrayList<>();
        for (int place = 0; place < columns.size(); place++) {
            List<Column> own = new ArrayList<>(parts.size());
            for (Column part : parts) {
                own.add(((RowColumn) part).column(place));
            }
            joined.add(join(own));
        }
        return new RowColumn(schema, joined, all);
    }
}
