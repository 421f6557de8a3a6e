package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Aggregates;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.JavaFunction;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.stage.Positions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The names in an expression over single rows: columns, headers, Java functions and, where allowed, positions. */
class RowScope implements Scope {
    private final Definition definition;
    private final Slots<Input> inputs;
    private final @Nullable List<Positions.Call> positions;

    private final int step;
    private ValuesRead read = new ValuesRead();

    /**
     * @param positions collects the position functions that are used; null where they have no meaning
     * @param step tells the positions before the filter from those after it
     */
    RowScope(Definition definition, Slots<Input> inputs, @Nullable List<Positions.Call> positions, int step) {
        this.step = step;
        this.definition = definition;
        this.inputs = inputs;
        this.positions = positions;
    }

    /** Has the scope note there what its expressions read. */
    final RowScope noting(ValuesRead values) {
        read = values;
        return this;
    }

    final Expr input(String text, Input input) {
        return noted(text, Expr.slot(text, inputs.of(input)));
    }

    private Expr noted(String name, Expr value) {
        read.add(name, value);
        return value;
    }

    final Expr row() {
        return noted("*", Expr.slot("row", inputs.of(Input.Whole.ROW)));
    }

    @Override
    public Expr column(List<String> path) {
        Input.Field field = Input.Field.of(path);
        JavaFunction function = definition.functions().get(field.name());
        return function == null
                ? input(field.name(), field)
                : noted(field.name(), call(field.name(), function, inputs::of));
    }

    /** The functions that read the message, over a batch of these inputs. */
    final List<Expr> messageFunctions(List<Input> all) {
        return definition.functions().entrySet().stream()
                .filter(function -> function.getValue().needsEnvelope()
                        && !function.getKey().startsWith(Option.MESSAGE_ID + " "))
                .map(function -> call(function.getKey(), function.getValue(), all::indexOf))
                .toList();
    }

    private static Expr call(String name, JavaFunction function, ToIntFunction<Input> slots) {
        Expr row = Expr.slot("row", slots.applyAsInt(Input.Whole.ROW));
        Expr envelope = function.needsEnvelope() ? Expr.slot(name, slots.applyAsInt(Input.Whole.ENVELOPE)) : null;
        return Expr.of(name, batch -> {
            Column rows = row.eval(batch);
            Column envelopes = envelope == null ? null : envelope.eval(batch);
            return ObjectColumn.of(batch.size(), at -> {
                if (envelopes != null && envelopes.get(at) instanceof Map<?, ?> results) {
                    return EarlyResults.of(name, results);
                }
                Envelope message = envelopes != null && envelopes.get(at) instanceof Envelope own ? own : Envelope.NONE;
                try {
                    return batch.conventions().clean(function.code().apply(rows.get(at), message));
                } catch (RuntimeException e) {
                    throw batch.badRow(at, name + " failed: " + e, e);
                }
            });
        });
    }

    @Override
    public Expr besideColumns(String text, Input input) {
        // A row that is sent again has another time, and is the same row.
        return input == Input.Whole.NOW ? Expr.slot(text, inputs.of(input)) : input(text, input);
    }

    @Override
    public Expr position(PositionCall call) {
        if (positions == null) {
            throw new AggkitException(call.canonical() + " cannot be used here");
        }
        int slot = inputs.of(new Input.Computed(call.canonical(), step));
        if (positions.stream().noneMatch(known -> known.slot() == slot)) {
            positions.add(new Positions.Call(call, slot));
        }
        return Expr.slot(call.canonical(), slot);
    }

    @Override
    public Expr aggregate(AggregateCall call) {
        throw new AggkitException("The aggregate " + call.name() + " cannot be used here. Aggregates belong in select, "
                + "one level deep; having filters by them");
    }

    @Override
    public Set<String> aggregateNames() {
        return Aggregates.names();
    }

    @Override
    public Scope insideAggregate() {
        return this;
    }
}
