package io.aggkit.operator;

import io.aggkit.expr.Expr;
import io.aggkit.expr.Sql;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Batch;
import io.aggkit.value.Conventions;
import io.aggkit.value.Envelope;
import io.aggkit.value.Input;
import io.aggkit.value.Opening;
import io.aggkit.value.Origin;
import io.aggkit.value.Projection;
import io.aggkit.value.Reading;
import io.aggkit.value.Values;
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
        Reading earlier = message instanceof Reading.Known known ? known.reading() : null;
        Projection reader = earlier == null
                ? projection
                : projection.with(projection
                        .conventions()
                        .after(earlier.conventions())
                        .with(new Opening(
                                        projection.inputs(),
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
