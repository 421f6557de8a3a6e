package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.expr.ClockFunctions;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.value.Names;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The names in {@code having} and {@code orderBy}: the result's columns, and further aggregates of its groups. */
final class ResultScope extends RowScope {
    private final OperatorPlan operation;
    private final InputSlots inputs;
    private final DefinitionCompiler compiler;
    private final Set<String> columnsUsed = new HashSet<>();
    private final Map<Integer, Expr> ofGroups = new HashMap<>();

    ResultScope(DefinitionCompiler compiler, OperatorPlan operation) {
        this(
                Context.alone(
                        compiler.definition(),
                        compiler.conventions(),
                        compiler.rows().lets()),
                compiler,
                operation);
    }

    private ResultScope(Context context, DefinitionCompiler compiler, OperatorPlan operation) {
        super(context);
        this.inputs = context.inputs();
        this.compiler = compiler;
        this.operation = operation;
    }

    List<Input> inputs() {
        return inputs.toList();
    }

    private boolean isColumn(String name) {
        Schema schema = operation.schema();
        return Names.indexOf(name, schema != null ? schema.names() : compiler.addedColumns) >= 0;
    }

    @Override
    public @Nullable Scope ofLet(String name) {
        return isColumn(name) ? null : this;
    }

    @Override
    public Expr columnOr(List<String> path, Supplier<Expr> otherwise) {
        return isColumn(path.get(0))
                ? column(path)
                : operation.schema() != null ? otherwise.get() : super.columnOr(path, otherwise);
    }

    @Override
    public Expr grouping(List<List<String>> keys) {
        GroupScope groups = operation.groups();
        return groups == null ? super.grouping(keys) : ofGroups(groups.grouping(keys));
    }

    /** By slot: what has to be evaluated on the groups behind the result rows. */
    Map<Integer, Expr> ofGroups() {
        return Map.copyOf(ofGroups);
    }

    /** The places of the aggregates that were used since the last call, by themselves or through a column. */
    BitSet takeAggregatesUsed(@Nullable GroupScope groups) {
        BitSet used = groups == null ? new BitSet() : groups.takeUsed();
        Map<String, BitSet> columns = groups == null ? Map.of() : groups.columns;
        for (String name : columnsUsed) {
            // Java code may read any column, and the names of a pivot's cells depend on its rows.
            boolean mayBeAny = name.contains(LivePlan.CODE_MARK)
                    || (operation.groups() == null
                            && Names.indexOf(name, operation.keys().names()) < 0);
            columns.forEach((column, aggregates) -> {
                if (mayBeAny || Names.loose(column).equals(Names.loose(name))) {
                    used.or(aggregates);
                }
            });
        }
        columnsUsed.clear();
        return used;
    }

    private Expr ofGroups(Expr expr) {
        int slot = inputs.of(new Input.Computed(expr.text(), 0));
        ofGroups.put(slot, expr);
        return Expr.slot(expr.text(), slot);
    }

    @Override
    public Optional<Expr> known(String canonical) {
        Schema schema = operation.schema();
        GroupScope groups = operation.groups();
        return schema == null || groups == null || Names.indexOf(canonical, schema.names()) >= 0
                ? Optional.empty()
                : groups.known(canonical).map(this::ofGroups);
    }

    @Override
    public Expr column(List<String> path) {
        Expr column = super.column(path);
        columnsUsed.addAll(List.of(path.get(0), String.join(".", path)));
        Schema schema = operation.schema();
        if (schema != null
                && inputs.has(Input.Field.of(path))
                && Names.indexOf(column.text(), schema.names()) < 0
                && Names.indexOf(path.get(0), schema.names()) < 0) {
            throw Names.unknownColumn(column.text(), schema.names());
        }
        return column;
    }

    @Override
    public Expr besideColumns(String text, Input input) {
        GroupScope groups = operation.groups();
        if (input == Input.Whole.NOW && (groups != null || !compiler.isLive())) {
            compiler.readsClock = true;
            return groups != null ? ofGroups(groups.besideColumns(text, input)) : ClockFunctions.OF_THE_RUN;
        }
        throw new AggkitException("A result row has no "
                + (input instanceof Input.Header ? "headers" : input == Input.Whole.NOW ? "time" : "file")
                + ". Put first(" + text + ") in select");
    }

    @Override
    public Expr aggregate(AggregateCall call) {
        GroupScope groups = operation.groups();
        if (groups == null) {
            throw new AggkitException("An aggregate cannot be used here. Name a column of the result");
        }
        return ofGroups(groups.aggregate(call));
    }

    @Override
    public Scope insideAggregate() {
        return operation.groups() == null ? this : operation.groups().insideAggregate();
    }
}
