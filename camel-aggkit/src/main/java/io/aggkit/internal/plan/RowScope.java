package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Aggregate;
import io.aggkit.internal.aggregate.Aggregates;
import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.NameOrColumn;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.JavaFunction;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Lets;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.sql.WindowCall;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The names in an expression over single rows: columns, headers, Java functions and, where allowed, positions. */
class RowScope implements Scope {
    private final Context context;
    private final Definition definition;
    private final InputSlots inputs;
    private final @Nullable RowFunctions positions;
    private final @Nullable RowFunctions positionsOfLets;
    private final @Nullable RowFunctions windows;

    /**
     * What the scopes of one kind of rows share.
     *
     * @param read notes what their expressions read
     */
    record Context(Definition definition, Conventions conventions, InputSlots inputs, Lets lets, ValuesRead read) {
        /** For rows that nothing else reads. */
        static Context alone(Definition definition, Conventions conventions, Lets lets) {
            return new Context(definition, conventions, new InputSlots(), lets, new ValuesRead());
        }
    }

    RowScope(Context context) {
        this(context, null, null, null);
    }

    /** Each of the three collects the functions that are used, and is null where they have no meaning. */
    RowScope(
            Context context,
            @Nullable RowFunctions positions,
            @Nullable RowFunctions positionsOfLets,
            @Nullable RowFunctions windows) {
        this.context = context;
        this.definition = context.definition;
        this.inputs = context.inputs;
        this.positions = positions;
        this.positionsOfLets = positionsOfLets;
        this.windows = windows;
    }

    RowScope(RowScope same) {
        this(same.context, same.positions, same.positionsOfLets, same.windows);
    }

    private Expr input(String text, Input input) {
        return noted(text, Expr.slot(text, inputs.of(input)));
    }

    private Expr noted(String name, Expr value) {
        context.read.add(name, value);
        return value;
    }

    @Override
    public Expr row() {
        return noted("*", Expr.slot("row", inputs.of(Input.Whole.ROW)));
    }

    @Override
    public Expr column(List<String> path) {
        Input.Field field = inputs.field(path);
        JavaFunction function = definition.functions().get(field.name());
        return function == null
                ? input(field.name(), field)
                : noted(field.name(), call(field.name(), function, wholeRow(), inputs::of));
    }

    private Expr wholeRow() {
        return Expr.slot("row", inputs.of(Input.Whole.ROW));
    }

    /** What Java code of this name makes of these rows, if there is such code. */
    final Optional<Expr> code(String name, Expr rows) {
        return Optional.ofNullable(definition.functions().get(name))
                .map(function -> call(name, function, rows, inputs::of));
    }

    /** Whether the rows are sure to have a column of that name. */
    final boolean isKnown(List<String> path) {
        Input.Field field = inputs.field(path);
        return definition.functions().containsKey(field.name()) || inputs.has(field) || field.unnested() > 0;
    }

    /** Missing in the rows that lack it. */
    final Expr optionalColumn(List<String> path) {
        Input.Field field = inputs.field(path);
        return input(field.name(), new Input.OptionalField(field));
    }

    @Override
    public Expr columnOr(List<String> path, Supplier<Expr> otherwise) {
        return isKnown(path)
                ? column(path)
                : new NameOrColumn(
                        String.join(".", path), path.get(0), wholeRow(), optionalColumn(path), otherwise.get());
    }

    /** The functions that read the message, over a batch of these inputs. */
    final List<Expr> messageFunctions(List<Input> all) {
        return definition.functions().entrySet().stream()
                .filter(function -> function.getValue().needsEnvelope()
                        && !function.getKey().startsWith(Option.MESSAGE_ID + " "))
                .map(function -> call(
                        function.getKey(),
                        function.getValue(),
                        Expr.slot("row", all.indexOf(Input.Whole.ROW)),
                        all::indexOf))
                .toList();
    }

    private static Expr call(String name, JavaFunction function, Expr row, ToIntFunction<Input> slots) {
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
        return positions.position(call);
    }

    @Override
    public Scope requireWindows() {
        if (windows == null) {
            return Scope.super.requireWindows();
        }
        windows.beginCall();
        return this;
    }

    @Override
    public Expr window(String text, WindowCall call) {
        AggregateCall aggregate = call.aggregate();
        return Objects.requireNonNull(windows)
                .window(
                        text,
                        call,
                        aggregate == null ? null : new WindowAggregate(bind(aggregate), aggregate.filter()));
    }

    final Aggregate bind(AggregateCall call) {
        return Aggregates.bind(call.name(), call.distinct(), call.arguments(), this::row, context.conventions)
                .orderedBy(call.order(), context.conventions);
    }

    @Override
    public Lets lets() {
        return context.lets;
    }

    /** A name has one value in all options, so its positions are counted before {@code where}. */
    @Override
    public @Nullable Scope ofLet(String name) {
        return new RowScope(context, positionsOfLets, positionsOfLets, windows);
    }

    @Override
    public Expr aggregate(AggregateCall call) {
        throw new AggkitException("The aggregate " + call.name() + " cannot be used here. Aggregates belong in select, "
                + "one level deep; having filters by them"
                + (windows == null ? "" : ". In map, an aggregate takes over (...)"));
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
