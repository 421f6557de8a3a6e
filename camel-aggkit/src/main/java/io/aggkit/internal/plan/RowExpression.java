package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.OpeningRows;
import io.aggkit.internal.value.ResultHints;
import io.aggkit.internal.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An SQL expression over one message at a time, outside any operation. Any number of threads can use one. */
public final class RowExpression {
    private final Expr expr;
    private final Projection projection;
    private final SeenColumns columns;

    /** @throws AggkitException if the text is wrong, naming the option */
    public RowExpression(String option, String text) {
        Slots<Input> inputs = new Slots<>();
        RowScope scope = new RowScope(Definition.of(Operation.LIST), inputs, null, 0);
        this.expr = Sql.expression(option, text, scope, Conventions.DEFAULT.limits());
        this.projection = new Projection(inputs.toList(), Conventions.DEFAULT);
        this.columns = new SeenColumns(projection, List.of(text));
    }

    public boolean readsColumns() {
        return !projection.fields().isEmpty();
    }

    /** Whether it reads a column that a row of one value does not have. */
    public boolean needsParsedBody() {
        return projection.readsNamedColumns();
    }

    /** The columns that it reads, and no message has had yet. */
    public List<String> unseenColumns() {
        return columns.unseen();
    }

    public boolean holds(Envelope message) {
        return expr.rowsWhere(batchOf(message)).length > 0;
    }

    /** The value as text, or null if it is missing. */
    public @Nullable String text(Envelope message) {
        Object value = expr.eval(batchOf(message)).get(0);
        return value == null ? null : Values.text(value);
    }

    private Batch batchOf(Envelope message) {
        ResultHints earlier = message instanceof ResultHints.Known known ? known.reading() : null;
        Projection reader = earlier == null
                ? projection
                : projection.with(projection
                        .conventions()
                        .after(earlier.conventions())
                        .with(new OpeningRows(
                                        projection.names(),
                                        earlier.conventions().opening())
                                .ready()));
        Batch batch = reader.project(new @Nullable Object[] {message.body()}, message, Origin.after(0));
        SeenColumns.Check check = columns.newCheck();
        check.add(batch);
        check.requireFit();
        columns.add(check.firstSeen());
        return batch;
    }
}
