package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Aggregate;
import io.aggkit.internal.aggregate.Aggregates;
import io.aggkit.internal.aggregate.Fold;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.operator.GappedColumn;
import io.aggkit.internal.operator.GroupAggregates;
import io.aggkit.internal.operator.Grouper;
import io.aggkit.internal.operator.WindowSlots;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.value.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
    private final List<BitSet> usedByItem = new ArrayList<>();
    private BitSet used = new BitSet();

    /** The canonical text of each aggregate. */
    final List<String> names = new ArrayList<>();

    /** By the name of a result column, the places of the aggregates that it is made of. */
    final Map<String, BitSet> columns = new LinkedHashMap<>();

    /** @param looseColumnAggregate what gives a column outside any aggregate its value; null to refuse one */
    GroupScope(DefinitionCompiler compiler, List<Item> keys, @Nullable String looseColumnAggregate) {
        this.compiler = compiler;
        this.keys = keys;
        this.looseColumnAggregate = looseColumnAggregate;
        compiler.aggregates = this;
    }

    int keyCount() {
        return keys.size();
    }

    /** Grows until the whole definition is compiled, since {@code having} and {@code orderBy} add to it. */
    List<GroupAggregates.Part> parts() {
        return parts;
    }

    /** Compiles the result's columns. Live, one is missing wherever one of its aggregates has a gap. */
    List<Item> select(String text) {
        takeUsed();
        List<Item> items = new ArrayList<>(Sql.items(
                Option.SELECT.toString(), text, this, compiler.conventions().limits()));
        for (int place = 0; place < items.size(); place++) {
            Item item = items.get(place);
            BitSet own = usedByItem.get(place);
            columns.put(item.name(), own);
            if (compiler.isLive() && !(item.expr() instanceof Expr.Slot)) {
                BitSet slots = new BitSet();
                own.stream().forEach(aggregate -> slots.set(keys.size() + aggregate));
                items.set(
                        place,
                        new Item(item.name(), GappedColumn.masking(item.expr(), slots), item.canonical(), false));
            }
        }
        return items;
    }

    @Override
    public void endItem() {
        usedByItem.add(takeUsed());
    }

    /** The places of the aggregates that were asked for since the last call. */
    BitSet takeUsed() {
        BitSet taken = used;
        used = new BitSet();
        return taken;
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
    public Expr besideColumns(String text, Input input) {
        return loose(compiler.rows().besideColumns(text, input));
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
            WindowSlots windows = compiler.windows;
            int placeSlot = windows != null && aggregate.followsOrder() ? windows.place() : Grouper.UNUSED;
            parts.add(new GroupAggregates.Part(
                    placeSlot == Grouper.UNUSED ? aggregate : aggregate.inOrder(compiler.conventions()),
                    compiler.prepareArguments(canonical, aggregate.arguments(), filter),
                    filter != null,
                    placeSlot));
            names.add(canonical);
            return parts.size() - 1;
        });
        used.set(place);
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
