package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Aggregate;
import io.aggkit.internal.aggregate.Aggregates;
import io.aggkit.internal.aggregate.Fold;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.operator.GroupAggregates;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.value.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names in {@code select}: a group's keys and its aggregates, which are the slots of a batch of groups. */
final class GroupScope implements Scope {
    private final DefinitionCompiler compiler;
    private final List<Item> keys;
    private final @Nullable String looseColumnAggregate;
    private final Map<String, Integer> places = new HashMap<>();
    private final List<GroupAggregates.Part> parts = new ArrayList<>();

    /** @param looseColumnAggregate what gives a column outside any aggregate its value; null to refuse one */
    GroupScope(DefinitionCompiler compiler, List<Item> keys, @Nullable String looseColumnAggregate) {
        this.compiler = compiler;
        this.keys = keys;
        this.looseColumnAggregate = looseColumnAggregate;
    }

    int keyCount() {
        return keys.size();
    }

    /** Grows until the whole definition is compiled, since {@code having} and {@code orderBy} add to it. */
    List<GroupAggregates.Part> parts() {
        return parts;
    }

    @Override
    public Optional<Expr> known(String canonical) {
        int place = keys.stream().map(Item::canonical).toList().indexOf(canonical);
        return place < 0
                ? Optional.empty()
                : Optional.of(Expr.slot(keys.get(place).name(), place));
    }

    @Override
    public Expr column(List<String> path) {
        String name = String.join(".", path);
        Fold fold = compiler.definition().folds().get(name);
        if (fold != null) {
            return add(name, Aggregate.fold(fold, compiler.rows().row()), null);
        }
        int key = Names.indexOf(name, keys.stream().map(Item::name).toList());
        return key >= 0 ? Expr.slot(name, key) : loose(compiler.rows().column(path));
    }

    @Override
    public Expr header(String name) {
        return loose(compiler.rows().header(name));
    }

    @Override
    public Expr position(PositionCall call) {
        throw new AggkitException(call.canonical() + " belongs to a row. Put it in an aggregate, such as first(...)");
    }

    private Expr loose(Expr value) {
        if (looseColumnAggregate == null) {
            throw new AggkitException(
                    value.text() + " is not a key, so it needs an aggregate, such as first(" + value.text() + ")."
                            + Names.suggestion(
                                    value.text(), keys.stream().map(Item::name).toList()));
        }
        return aggregate(new AggregateCall(
                looseColumnAggregate, false, List.of(value), null, looseColumnAggregate + " of " + value.text()));
    }

    @Override
    public Expr aggregate(AggregateCall call) {
        Aggregate aggregate = Aggregates.bind(
                call.name(), call.distinct(), call.arguments(), compiler.rows()::row, compiler.conventions());
        return add(call.canonical(), aggregate, call.filter());
    }

    Expr add(String canonical, Aggregate aggregate, @Nullable Expr filter) {
        int place = places.computeIfAbsent(canonical, text -> {
            parts.add(new GroupAggregates.Part(
                    aggregate, compiler.prepareArguments(aggregate.arguments(), filter), filter != null));
            return parts.size() - 1;
        });
        return Expr.slot(canonical, keys.size() + place);
    }

    @Override
    public Set<String> aggregateNames() {
        return Aggregates.names();
    }

    @Override
    public Scope insideAggregate() {
        return compiler.rows();
    }
}
