package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Aggregate;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.operator.Finished;
import io.aggkit.internal.operator.GroupAggregates;
import io.aggkit.internal.operator.GroupOperator;
import io.aggkit.internal.operator.Grouper;
import io.aggkit.internal.operator.HashGrouper;
import io.aggkit.internal.operator.Layouts;
import io.aggkit.internal.operator.ListedGrouper;
import io.aggkit.internal.operator.NumberedGrouper;
import io.aggkit.internal.operator.Operator;
import io.aggkit.internal.operator.PivotOperator;
import io.aggkit.internal.operator.RollupGrouper;
import io.aggkit.internal.operator.RowOperator;
import io.aggkit.internal.operator.RunGrouper;
import io.aggkit.internal.operator.SingleGrouper;
import io.aggkit.internal.operator.WindowGrouper;
import io.aggkit.internal.operator.WindowSlots;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.OperatorPlan.KeyColumns;
import io.aggkit.internal.stage.LinkStage;
import io.aggkit.internal.stage.OperateStage.Closing;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts each operation together from a grouper, aggregates and a layout, and refuses options that do not combine. */
final class OperatorPlanner {
    private final DefinitionCompiler compiler;
    private final Definition definition;
    private final Conventions conventions;

    @Nullable
    MapPlanner map;

    @Nullable
    LookupPlanner lookup;

    OperatorPlanner(DefinitionCompiler compiler) {
        this.compiler = compiler;
        this.definition = compiler.definition();
        this.conventions = compiler.conventions();
    }

    OperatorPlan compile(List<Item> partitionBy) {
        needs(Option.OTHERS, definition.operation() == Operation.PIVOT ? Option.COLUMNS : Option.KEYS);
        needs(Option.TOTALS, Option.ON);
        return switch (definition.operation()) {
            case DISTINCT -> distinct();
            case GROUP -> group();
            case PIVOT -> definition.has(Option.ON) ? pivot() : group();
            case UNPIVOT -> unpivot();
            case LIST -> list();
            case RUNS -> runs(partitionBy);
            case MAP -> {
                map = new MapPlanner(compiler);
                yield map.compile();
            }
            case LOOKUP -> {
                lookup = new LookupPlanner(compiler);
                yield lookup.compile();
            }
        };
    }

    private void needs(Option option, Option other) {
        if (definition.has(option) && !definition.has(other)) {
            throw new AggkitException("Option " + option + " needs the option " + other);
        }
    }

    private KeyColumns keys(Option option) {
        return KeyColumns.of(option == Option.BY ? compiler.by() : compiler.keys(option, compiler.rows()), compiler);
    }

    /** The key columns of a result: the keys, then those of the window. */
    private List<Item> withWindow(KeyColumns by) {
        return Stream.concat(by.items().stream(), compiler.windowColumns().stream())
                .toList();
    }

    private boolean isSorted() {
        if (!definition.flag(Option.SORTED)) {
            return false;
        }
        needs(Option.SORTED, Option.BY);
        if (definition.has(Option.KEYS)) {
            throw new AggkitException("Options sorted and keys do not combine: keys gives the groups and their order");
        }
        return true;
    }

    private Closing closingByKey() {
        return isSorted() ? Closing.IN_ORDER : Closing.AT_THE_END;
    }

    /** Null for a definition without totals of several keys. */
    private @Nullable Supplier<Grouper> withTotals(KeyColumns keys) {
        String label = definition.get(Option.TOTALS);
        if (compiler.rolledUp == 0 && label == null) {
            return null;
        }
        String what = label == null ? "rollup" : "Option totals";
        if (compiler.isLive()) {
            throw new AggkitException(
                    what + " adds up several keys, but live each key closes by itself. Collect the live results,"
                            + " or take them with aggkit:get, and add the totals in a step on that body");
        }
        if (compiler.windows != null || definition.flag(Option.SORTED) || definition.has(Option.KEYS)) {
            throw new AggkitException(
                    what + " adds up several keys, which does not combine with sorted, keys or windows."
                            + " For totals of periods, put time_bucket or date_trunc in by");
        }
        List<Integer> widths = IntStream.concat(
                        IntStream.rangeClosed(0, compiler.rolledUp).map(dropped -> keys.width() - dropped),
                        label == null ? IntStream.empty() : IntStream.of(0))
                .distinct()
                .boxed()
                .toList();
        return keys.width() == 0 ? null : () -> new RollupGrouper(keys.slot(), widths, label, conventions);
    }

    private Supplier<Grouper> byKey(KeyColumns keys, boolean keylessRowsStandAlone) {
        Supplier<Grouper> totalling = withTotals(keys);
        if (totalling != null) {
            return totalling;
        }
        if (isSorted()) {
            RunGrouper.Rule rule = RunGrouper.Rule.sorted(keys.slot(), keys.items(), keylessRowsStandAlone);
            return () -> new RunGrouper(rule, conventions);
        }
        if (compiler.isLive() && !definition.has(Option.KEYS)) {
            return () -> new SingleGrouper(keys.slot(), keys.width());
        }
        Supplier<Grouper> groupers = listedOrHashed(Option.KEYS, keys, keylessRowsStandAlone);
        WindowSlots windows = compiler.windows;
        return windows == null ? groupers : () -> new WindowGrouper(groupers.get(), windows, conventions);
    }

    private Supplier<Grouper> listedOrHashed(Option list, KeyColumns keys, boolean keylessRowsStandAlone) {
        if (definition.has(list)) {
            ListedGrouper.Listing listing = ListedGrouper.Listing.of(list, keys.items(), definition, conventions);
            if (listing.others() == null) {
                compiler.checks.add(prepared -> new ListedGrouper(keys.slot(), listing).assign(prepared));
            }
            return () -> new ListedGrouper(keys.slot(), listing);
        }
        return () -> new HashGrouper(keys.slot(), keys.width(), keylessRowsStandAlone, conventions);
    }

    private Supplier<Operator> operators(Supplier<Grouper> groupers, GroupScope scope, Function<Batch, Column> layout) {
        return () -> new GroupOperator(groupers.get(), new GroupAggregates(scope.parts()), layout, conventions);
    }

    private List<Item> select(GroupScope scope, String otherwise) {
        List<Item> items = scope.select(Objects.requireNonNullElse(definition.get(Option.SELECT), otherwise));
        if (!items.stream().allMatch(item -> item.expr() instanceof Expr.Slot)) {
            compiler.noteComputedResult();
        }
        return items;
    }

    /** SQL habit repeats a key in select; it is in the result already. */
    private static List<Item> withoutKeys(List<Item> select, List<Item> keyColumns) {
        return select.stream()
                .filter(item -> keyColumns.stream()
                        .noneMatch(key -> key.name().equals(item.name())
                                && (key.canonical().equals(item.canonical())
                                        || key.name().equals(item.expr().text()))))
                .toList();
    }

    private OperatorPlan table(Supplier<Grouper> groupers, List<Item> keyColumns, Closing closing, KeyColumns keys) {
        List<Item> keyed = new ArrayList<>(keyColumns);
        if (compiler.rolledUp > 0) {
            keyed.add(new Item("", Expr.slot("", keyColumns.size()), "", false));
        }
        GroupScope scope = new GroupScope(compiler, keyed, null);
        scope.rollsUp = compiler.rolledUp > 0;
        List<Item> select = withoutKeys(select(scope, "rows() as \"rows\""), keyColumns);
        Schema schema = Item.schemaOf(Stream.concat(keyColumns.stream(), select.stream())
                .map(Item::name)
                .toList());
        return new OperatorPlan(
                operators(groupers, scope, Layouts.table(schema, select)), closing, schema, scope, keys);
    }

    private OperatorPlan group() {
        needs(Option.COLUMNS, Option.ON);
        KeyColumns by = keys(Option.BY);
        List<Item> keyColumns = withWindow(by);
        return table(byKey(by, false), keyColumns, closingByKey(), by);
    }

    private OperatorPlan runs(List<Item> partitionBy) {
        if (Stream.of(Option.BY, Option.START_WHEN, Option.END_WHEN, Option.SIZE, Option.PARTITION_BY)
                .noneMatch(definition::has)) {
            throw new AggkitException("runs needs a rule: by, startWhen, endWhen or size");
        }
        KeyColumns partition = KeyColumns.of(partitionBy, compiler);
        KeyColumns by = keys(Option.BY);
        RunGrouper.Rule rule = new RunGrouper.Rule(
                partition.slot(),
                partition.width(),
                by.slot(),
                by.width(),
                condition(Option.START_WHEN),
                condition(Option.END_WHEN),
                definition.number(Option.SIZE, Long.MAX_VALUE),
                false,
                List.of());
        return table(
                () -> new RunGrouper(rule, conventions),
                Stream.concat(partitionBy.stream(), by.items().stream()).toList(),
                partitionBy.isEmpty() ? Closing.IN_ORDER : Closing.OUT_OF_ORDER,
                partition);
    }

    private int condition(Option option) {
        Expr condition = compiler.condition(option, compiler.rows());
        return condition == null ? Grouper.UNUSED : compiler.prepareCondition(option, condition);
    }

    private OperatorPlan distinct() {
        boolean last = definition.is(Option.KEEP, "last");
        boolean fill = definition.flag(Option.FILL);
        Expr row = compiler.rows().row();
        List<Item> links = links();
        KeyColumns by = definition.has(Option.BY) || !links.isEmpty()
                ? keys(Option.BY)
                : KeyColumns.of(List.of(new Item("the row", row, "the row", false)), compiler);
        List<Item> keyColumns = withWindow(by);
        GroupScope scope = new GroupScope(compiler, keyColumns, (last ? "last" : "first") + (fill ? "_not_null" : ""));
        Expr kept = scope.add("the kept row", Aggregate.keptRow(row, last, fill, conventions), null);
        scope.keptRow = kept;
        List<Item> select = new ArrayList<>();
        for (int place = by.width(); place < keyColumns.size(); place++) {
            String name = keyColumns.get(place).name();
            select.add(new Item(name, Expr.slot(name, place), name, false));
        }
        if (definition.has(Option.SELECT)) {
            select.addAll(withoutKeys(scope.select(definition.text(Option.SELECT)), select));
        }
        compiler.noteAddedColumns(select);
        Function<Batch, Column> layout = Layouts.keptRow(kept, select);
        if (definition.has(Option.SELECT)) {
            compiler.noteComputedResult();
        }
        if (!links.isEmpty()) {
            Expr.Slot linked = compiler.computed("the linked rows");
            int slot = compiler.prepare(linked::eval);
            return new OperatorPlan(
                            operators(() -> new NumberedGrouper(slot, conventions), scope, layout),
                            Closing.AT_THE_END,
                            null,
                            scope,
                            by)
                    .with(List.of(), List.of(new LinkStage(links, linked.slot())));
        }
        // A row without a key closes before the open group, which began earlier.
        Closing closing = isSorted() ? Closing.OUT_OF_ORDER : Closing.AT_THE_END;
        return new OperatorPlan(
                operators(byKey(by, definition.has(Option.BY)), scope, layout), closing, null, scope, by);
    }

    private List<Item> links() {
        definition.refuse(
                Option.BY_ANY, "any later row may link two groups", Option.SORTED, Option.WINDOW, Option.SESSION_GAP);
        definition.refuse(Option.BY_ANY, "put a key of several columns in byAny, as in: name || '|' || zip", Option.BY);
        return compiler.keys(Option.BY_ANY, compiler.rows());
    }

    private OperatorPlan pivot() {
        KeyColumns by = keys(Option.BY);
        List<String> keyNames = withWindow(by).stream().map(Item::name).toList();
        Supplier<Grouper> rows = byKey(by, false);
        Supplier<Grouper> columns = listedOrHashed(Option.COLUMNS, keys(Option.ON), false);
        GroupScope scope = new GroupScope(compiler, List.of(), null);
        PivotOperator.Layout layout =
                new PivotOperator.Layout(keyNames, select(scope, "count(*)"), definition.get(Option.TOTALS));
        compiler.noteAddedColumns(by.items());
        Supplier<Operator> operators = () ->
                new PivotOperator(rows.get(), columns.get(), new GroupAggregates(scope.parts()), layout, conventions);
        Schema known = ((RowColumn) Finished.rowsOf(operators.get().takeAll())).schema();
        // Every row has every column, so no row is finished before the columns are known.
        return definition.has(Option.COLUMNS)
                ? new OperatorPlan(operators, closingByKey(), known, null, by)
                : new OperatorPlan(operators, Closing.AT_THE_END, null, null, by);
    }

    private OperatorPlan unpivot() {
        Unpivot unpivot = new Unpivot(compiler);
        return new OperatorPlan(
                () -> new RowOperator(unpivot), Closing.IN_ORDER, unpivot.schema, null, KeyColumns.NONE);
    }

    private OperatorPlan list() {
        KeyColumns by = keys(Option.BY);
        if (by.width() == 0 && !definition.has(Option.SIZE) && !compiler.isLive()) {
            return OperatorPlan.ofRows(compiler.prepare(compiler.rows().row()::eval), null);
        }
        GroupScope scope = new GroupScope(compiler, by.items(), null);
        Expr members = select(scope, "rows()").get(0).expr();
        if (!definition.has(Option.SIZE) && !compiler.isLive()) {
            return new OperatorPlan(
                    operators(() -> new HashGrouper(by.slot(), by.width(), false, conventions), scope, members::eval),
                    Closing.AT_THE_END,
                    null,
                    scope,
                    by);
        }
        RunGrouper.Rule rule =
                RunGrouper.Rule.ofSize(by.slot(), by.width(), definition.number(Option.SIZE, Integer.MAX_VALUE));
        return new OperatorPlan(
                operators(() -> new RunGrouper(rule, conventions), scope, members::eval),
                by.width() == 0 ? Closing.IN_ORDER : Closing.OUT_OF_ORDER,
                null,
                scope,
                by);
    }
}
