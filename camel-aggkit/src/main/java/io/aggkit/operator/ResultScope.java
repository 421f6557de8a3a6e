package io.aggkit.operator;

import io.aggkit.expr.Expr;
import io.aggkit.expr.Scope;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Input;
import io.aggkit.value.Names;
import io.aggkit.value.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The names in {@code having} and {@code orderBy}: the result's columns, and further aggregates of its groups. */
final class ResultScope extends RowScope {
    private final Blueprint blueprint;
    private final Slots<Input> inputs;
    private final Map<Integer, Expr> ofGroups = new HashMap<>();

    ResultScope(Definition definition, Slots<Input> inputs, Blueprint blueprint) {
        super(definition, inputs, null, 0);
        this.inputs = inputs;
        this.blueprint = blueprint;
    }

    /** By slot: what has to be evaluated on the groups behind the result rows. */
    Map<Integer, Expr> ofGroups() {
        return Map.copyOf(ofGroups);
    }

    private Expr ofGroups(Expr expr) {
        int slot = inputs.of(new Input.Computed(expr.text(), 0));
        ofGroups.put(slot, expr);
        return Expr.slot(expr.text(), slot);
    }

    @Override
    public Optional<Expr> known(String canonical) {
        Schema schema = blueprint.schema();
        GroupScope groups = blueprint.groups();
        return schema == null || groups == null || Names.indexOf(canonical, schema.names()) >= 0
                ? Optional.empty()
                : groups.known(canonical).map(this::ofGroups);
    }

    @Override
    public Expr column(List<String> path) {
        Expr column = super.column(path);
        Schema schema = blueprint.schema();
        if (schema != null
                && inputs.toList().contains(Input.Field.of(path))
                && Names.indexOf(column.text(), schema.names()) < 0
                && Names.indexOf(path.get(0), schema.names()) < 0) {
            throw Names.unknownColumn(column.text(), schema.names());
        }
        return column;
    }

    @Override
    public Expr header(String name) {
        throw new AggkitException("A result row has no headers. Put first(header('" + name + "')) in select");
    }

    @Override
    public Expr aggregate(AggregateCall call) {
        GroupScope groups = blueprint.groups();
        if (groups == null) {
            throw new AggkitException("An aggregate cannot be used here. Name a column of the result");
        }
        return ofGroups(groups.aggregate(call));
    }

    @Override
    public Scope insideAggregate() {
        return blueprint.groups() == null ? this : blueprint.groups().insideAggregate();
    }
}
