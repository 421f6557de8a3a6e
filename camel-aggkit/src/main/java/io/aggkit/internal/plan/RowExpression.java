package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.sql.Lets;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.OpeningRows;
import io.aggkit.internal.value.ResultHints;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An SQL expression over one message at a time, outside any operation. Any number of threads can use one. */
public final class RowExpression {
    private final List<Expr> parts;
    private final Projection projection;
    private final SeenColumns columns;

    /** @throws AggkitException if the text is wrong, naming the option */
    public RowExpression(String option, String text) {
        this(text, scope -> List.of(Sql.expression(option, text, scope, Conventions.DEFAULT.limits())));
    }

    /** For expressions with commas between them. */
    public static RowExpression ofList(String option, String text) {
        return new RowExpression(
                text,
                scope -> Sql.items(option, text, scope, Conventions.DEFAULT.limits()).stream()
                        .map(Item::expr)
                        .toList());
    }

    private RowExpression(String text, Function<Scope, List<Expr>> compile) {
        RowScope.Context context =
                RowScope.Context.alone(Definition.of(Operation.LIST), Conventions.DEFAULT, Lets.NONE);
        RowScope scope = new RowScope(context);
        this.parts = compile.apply(scope);
        this.projection = new Projection(context.inputs().toList(), Conventions.DEFAULT);
        if (projection.inputs().contains(Input.Whole.NOW)) {
            throw new AggkitException("In " + Values.quote(text)
                    + ", now() and current_date cannot be used. Set a header to the time, and use that");
        }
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

    /** @param row the message's place in a larger body, from 1, which an error names; else 0 */
    public boolean holds(Envelope message, long row) {
        return parts.get(0).rowsWhere(batchOf(message, projection, row)).length > 0;
    }

    /** The value as text, or null if it is missing. */
    public @Nullable String text(Envelope message, long row) {
        Object value = parts.get(0).eval(batchOf(message, projection, row)).get(0);
        return value == null ? null : Values.text(value);
    }

    public int size() {
        return parts.size();
    }

    /** The value of each expression, by the rules for values of an operation. */
    public List<@Nullable Object> values(Envelope message, Conventions conventions) {
        Batch batch = batchOf(message, projection.with(conventions), 0);
        for (int slot = 0; slot < projection.inputs().size(); slot++) {
            if (projection.inputs().get(slot) instanceof Input.Field field
                    && !batch.findings().has(slot)) {
                throw Names.unknownColumn(field.name(), batch.findings().names);
            }
        }
        List<@Nullable Object> values = new ArrayList<>();
        parts.forEach(part -> values.add(part.eval(batch).get(0)));
        return values;
    }

    private Batch batchOf(Envelope message, Projection own, long row) {
        ResultHints earlier = message instanceof ResultHints.Known known ? known.reading() : null;
        Projection reader = earlier == null
                ? own
                : own.with(own.conventions()
                        .after(earlier.conventions())
                        .with(new OpeningRows(
                                        projection.names(),
                                        earlier.conventions().opening())
                                .ready()));
        Batch batch =
                reader.project(new @Nullable Object[] {message.body()}, message, Origin.after(Math.max(0, row - 1)));
        SeenColumns.Check check = columns.newCheck();
        check.add(batch);
        check.requireFit();
        columns.add(check.firstSeen());
        return batch;
    }
}
