package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.value.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A name that has a meaning of its own, such as an alias, in the rows that have no column of that name. */
public record NameOrColumn(String text, String name, Expr rows, Expr column, Expr otherwise) implements Expr {
    @Override
    public Column eval(Batch batch) {
        Column all = rows.eval(batch);
        if (all instanceof RowColumn table) {
            return (Names.indexOf(name, table.schema().names()) >= 0 ? column : otherwise).eval(batch);
        }
        int[] every = RowSets.all(batch.size());
        int[] having = RowSets.filter(
                every, row -> Names.spellingIn(Objects.requireNonNullElse(all.get(row), Map.of()), name) != null);
        if (having.length == 0 || having.length == every.length) {
            return (having.length == 0 ? otherwise : column).eval(batch);
        }
        int[] lacking = RowSets.filter(every, row -> Arrays.binarySearch(having, row) < 0);
        return ObjectColumn.scatter(
                every.length,
                List.of(column.eval(batch.select(having)), otherwise.eval(batch.select(lacking))),
                List.of(having, lacking));
    }
}
