package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Aggregate;
import io.aggkit.internal.aggregate.Aggregates;
import io.aggkit.internal.aggregate.Fold;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.expr.ClockFunctions;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.NameOrColumn;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.operator.GappedColumn;
import io.aggkit.internal.operator.GroupAggregates;
import io.aggkit.internal.operator.Grouper;
import io.aggkit.internal.operator.WindowSlots;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Lets;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.value.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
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
    /** For {@code distinct}, its row. */
    @Nullable
    Expr keptRow;
    /** With {@code rollup}, the last key is how many of the others a group has. */
    boolean rollsUp;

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
        List<Item> items = new ArrayList<>(Sql.select(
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
        int key = keyNamed(name);
        return key >= 0 ? Expr.slot(name, key) : loose(compiler.rows().column(path));
    }

    @Override
    public Expr columnOr(List<String> path, Supplier<Expr> otherwise) {
        String name = String.join(".", path);
        if (keyNamed(name) >= 0 || (keptRow != null && compiler.rows().isKnown(path))) {
            return column(path);
        }
        return keptRow == null
                ? otherwise.get()
                : new NameOrColumn(
                        name, path.get(0), keptRow, loose(compiler.rows().optionalColumn(path)), otherwise.get());
    }

    private int keyNamed(String name) {
        return Names.indexOf(name, keys.stream().map(Item::name).toList());
    }

    /** The time of a live group is that of its last row, so that it is the same whenever the group is worked out. */
    @Override
    public Expr besideColumns(String text, Input input) {
        if (input != Input.Whole.NOW) {
            return loose(compiler.rows().besideColumns(text, input));
        }
        compiler.readsClock = true;
        return compiler.isLive() ? of("last", compiler.rows().besideColumns(text, input)) : ClockFunctions.OF_THE_RUN;
    }

    /** A bit for each of the keys, the first the highest, that is set in the totals over it. */
    @Override
    public Expr grouping(List<List<String>> arguments) {
        if (!rollsUp) {
            return Scope.super.grouping(arguments);
        }
        int[] places = arguments.stream().mapToInt(this::keyWritten).toArray();
        return Expr.of("grouping " + Arrays.toString(places), groups -> {
            NumberColumn widths = groups.column(keys.size() - 1).readNumbers(groups.conventions());
            NumberColumn bits = new NumberColumn(groups.size());
            for (int row = 0; row < bits.size(); row++) {
                for (int place : places) {
                    bits.set(row, 2 * bits.unscaled(row) + (place < widths.unscaled(row) ? 0 : 1), 0);
                }
            }
            return bits;
        });
    }

    private int keyWritten(List<String> texts) {
        int place = Item.canonical(keys).indexOf(texts.get(0));
        place = place >= 0 || texts.get(1).isEmpty() ? place : keyNamed(texts.get(1));
        if (place < 0) {
            throw new AggkitException("grouping takes keys of by, and " + texts.get(0) + " is none");
        }
        return place;
    }

    @Override
    public Lets lets() {
        return compiler.rows().lets();
    }

    @Override
    public @Nullable Scope ofLet(String name) {
        return keyNamed(name) >= 0 ? null : this;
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
        return of(looseColumnAggregate, value);
    }

    private Expr of(String aggregate, Expr value) {
        return aggregate(new AggregateCall(
                aggregate, false, List.of(value), List.of(), null, aggregate + " of " + value.text()));
    }

    @Override
    public Expr aggregate(AggregateCall call) {
        noteInputs(call);
        return add(call.canonical(), compiler.rows().bind(call), call.filter());
    }

    private void noteInputs(AggregateCall call) {
        BitSet slots = compiler.aggregatedInputs;
        if (call.filter() != null || !call.order().isEmpty() || call.name().startsWith("bool_")) {
            slots = null;
        }
        for (Expr argument : call.arguments()) {
            if (slots != null && argument instanceof Expr.Slot column) {
                slots.set(column.slot());
            } else if (argument.constant().isEmpty()
                    || argument.equals(call.arguments().get(0))) {
                slots = null;
            }
        }
        compiler.aggregatedInputs = slots;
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
