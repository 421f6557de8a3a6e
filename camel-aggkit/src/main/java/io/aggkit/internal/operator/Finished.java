package io.aggkit.internal.operator;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.value.Conventions;
import java.util.List;

/**
 * The batches that an operator gives: the keys and aggregates of its groups, if it has any, and the result rows as the
 * last column.
 */
public final class Finished {

    private Finished() {}

    static Batch of(List<Column> keys, Column rows) {
        Column[] columns = keys.toArray(new Column[keys.size() + 1]);
        columns[keys.size()] = rows;
        return new Batch(rows.size(), columns, Origin.RESULT, Conventions.DEFAULT, new BatchFindings(0));
    }

    public static Column rowsOf(Batch finished) {
        return finished.column(finished.width() - 1);
    }
}
