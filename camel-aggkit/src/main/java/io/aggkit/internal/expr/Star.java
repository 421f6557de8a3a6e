package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Tables;
import io.aggkit.internal.value.Names;
import java.util.List;

/**
 * {@code *} in a list of columns, or {@code address.*}.
 *
 * @param rows what it gives the columns of
 * @param isNested whether that is a value within the row
 */
public record Star(String text, Expr rows, boolean isNested, List<String> excluded) implements Expr {
    public boolean excludes(String name) {
        return excluded.stream().anyMatch(own -> Names.loose(own).equals(Names.loose(name)));
    }

    @Override
    public Column eval(Batch batch) {
        Column all = rows.eval(batch);
        return excluded.isEmpty()
                ? all
                : Tables.change(all, (table, matching) -> table.keeping(name -> !excludes(name)));
    }
}
