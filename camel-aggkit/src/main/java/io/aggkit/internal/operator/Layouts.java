package io.aggkit.internal.operator;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberTypes;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a batch of finished groups becomes result rows. */
public final class Layouts {
    private Layouts() {}

    /** The key columns, then the items. */
    public static Function<Batch, Column> table(Schema schema, List<Item> select) {
        int keys = schema.names().size() - select.size();
        return groups -> {
            List<Column> columns = new ArrayList<>(schema.names().size());
            for (int key = 0; key < keys; key++) {
                columns.add(groups.column(key));
            }
            select.forEach(item -> columns.add(item.expr().eval(groups)));
            return new RowColumn(schema, columns, groups.size());
        };
    }

    /** The kept row, with the items in place of, or after, its own columns. */
    public static Function<Batch, Column> keptRow(Expr kept, List<Item> select) {
        if (select.isEmpty()) {
            return kept::eval;
        }
        Function<Batch, Column> items =
                table(Item.schemaOf(select.stream().map(Item::name).toList()), select);
        return groups -> {
            Column rows = kept.eval(groups);
            NumberTypes types = new NumberTypes(name -> true);
            Column overrides = types.unified(types.see(items.apply(groups)));
            return ObjectColumn.of(groups.size(), group -> {
                Object row = Objects.requireNonNullElse(rows.get(group), Map.of());
                Shape shape = Shape.of(row);
                Map<String, @Nullable Object> changes = new LinkedHashMap<>();
                Object cells = overrides.get(group);
                Shape.of(cells)
                        .forEach(
                                cells,
                                (name, value) -> changes.put(
                                        Objects.requireNonNullElse(Names.spellingIn(row, name), name), value));
                return shape.with(row, changes);
            });
        };
    }
}
