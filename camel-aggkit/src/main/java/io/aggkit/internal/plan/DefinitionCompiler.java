package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Aggregate;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.EventTimes;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.operator.Grouper;
import io.aggkit.internal.operator.WindowSlots;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Lets;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.stage.RowChecks;
import io.aggkit.internal.stage.Stage;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.window.Window;
import io.aggkit.internal.window.Windows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a definition's expressions need while they are compiled: the inputs to read, and the prepared
 * columns, which are all that an operator sees of a row.
 */
final class DefinitionCompiler {
    private final Definition definition;
    private final Conventions conventions;
    private final InputSlots inputs = new InputSlots();
    /** The functions that look at other rows: before the filter, and after it. */
    final RowFunctions earlyFunctions;

    final RowFunctions functions;
    final List<Sql.Unnested> unnested;
    private final RowScope.Context context;
    final ValuesRead valuesRead = new ValuesRead();
    final RowChecks checks = new RowChecks();
    private final RowScope rows;
    private final List<BiConsumer<Batch, Column[]>> preparers = new ArrayList<>();

    private final boolean live;

    /** For each prepared slot, the aggregate or the option that it is for; nothing for a key or a cell. */
    final List<String> slotOwners = new ArrayList<>();

    @Nullable
    GroupScope aggregates;

    List<Integer> keySlots = List.of();
    List<Item> byItems = List.of();

    @Nullable
    WindowSlots windows;

    @Nullable
    Expr eventTime;

    boolean computesResults;

    /** The input slots that aggregates take as they are. Null once one takes anything else, or may refuse a number. */
    @Nullable
    BitSet aggregatedInputs = new BitSet();

    boolean idReadsRow;

    boolean readsClock;
    /** How many of the last keys stand in {@code rollup}. */
    int rolledUp;

    final List<String> addedColumns = new ArrayList<>();

    /** @param earlier those of the step before, for what the definition leaves open */
    DefinitionCompiler(Definition definition, boolean live, Conventions earlier) {
        this.definition = definition;
        this.live = live;
        // The engine counts open groups itself. The keys whose positions are kept are not among them.
        this.conventions = (live ? definition.with(Option.MAX_GROUPS, String.valueOf(Integer.MAX_VALUE)) : definition)
                .conventions()
                .after(earlier);
        this.earlyFunctions = new RowFunctions(inputs, 0, live);
        this.functions = new RowFunctions(inputs, 1, live);
        String lists = definition.get(Option.UNNEST);

        this.unnested = lists == null
                ? List.of()
                : Sql.unnested(
                        Option.UNNEST.toString(),
                        lists,
                        new RowScope(context(List.of(), new ValuesRead())),
                        conventions.limits(),
                        list -> inputs.unnest(list.path()));
        this.context = context(
                unnested.stream().map(list -> String.join(".", list.path())).toList(), valuesRead);
        unnested.forEach(list -> valuesRead.addList(list.list()));
        this.rows = new RowScope(
                context, functions, earlyFunctions, definition.operation() == Operation.MAP ? functions : null);
    }

    private RowScope.Context context(List<String> itemNames, ValuesRead read) {
        Lets lets = Lets.of(Option.LET.toString(), definition.get(Option.LET), conventions.limits(), itemNames);
        return new RowScope.Context(definition, conventions, inputs, lets, read);
    }

    Definition definition() {
        return definition;
    }

    /** Live, each key has an operator of its own. */
    boolean isLive() {
        return live;
    }

    /** Compiles {@code by}, and notes the columns that it reads. */
    List<Item> by() {
        int earlier = inputs.requests().size();
        String text = definition.get(Option.BY);
        Sql.KeyList list = text == null
                ? new Sql.KeyList(List.of(), 0)
                : Sql.keys(Option.BY.toString(), text, rows, conventions.limits());
        List<Item> items = withoutFixedValues(Option.BY, list.items());
        rolledUp = list.rolledUp();
        if (rolledUp > 0 && definition.operation() != Operation.GROUP && definition.operation() != Operation.PIVOT) {
            throw new AggkitException("rollup is for group and pivot, not for " + definition.operation());
        }
        byItems = items;
        keySlots = inputs.requests().stream()
                .skip(earlier)
                .filter(slot -> inputs.toList().get(slot) instanceof Input.Field)
                .toList();
        return items;
    }

    /** Compiles the windows, if there are any, and gives the columns that they put after the keys. */
    List<Item> windowColumns() {
        Windows kind = WindowPlanner.of(definition, conventions.dates().zone());
        Expr time = condition(Option.EVENT_TIME, earlyRows());
        if (kind == null || time == null) {
            return List.of();
        }
        if (time.constant().isPresent()) {
            throw new AggkitException("In eventTime, " + time.text()
                    + " is a fixed value, not a column. A column's name takes double quotes");
        }
        eventTime = time;
        windows = new WindowSlots(
                kind,
                prepare(Option.EVENT_TIME.toString(), batch -> EventTimes.of(time, batch)),
                kind.overlap() ? prepare("place", batch -> Column.view(batch.size(), row -> null)) : Grouper.UNUSED);
        // A scope knows them by their place, and never evaluates these.
        return Window.COLUMNS.stream()
                .map(name -> new Item(name, time, name, false))
                .toList();
    }

    /** The slot of a column that a live group reads beside its operation. */
    int prepareExtra(Option option, Input input, UnaryOperator<Column> convert) {
        int slot = inputs.of(input);
        return prepare(option.toString(), batch -> convert.apply(batch.column(slot)));
    }

    /** Notes that finishing a group takes more than its aggregates, and so can fail. */
    void noteComputedResult() {
        computesResults = true;
    }

    /** Notes the columns of a result that {@code select} adds to those of its rows. */
    void noteAddedColumns(List<Item> items) {
        items.forEach(item -> addedColumns.add(item.name()));
    }

    Conventions conventions() {
        return conventions;
    }

    /** The scope of rows that have passed {@code where} and {@code sortInput}. */
    RowScope rows() {
        return rows;
    }

    /** The scope of rows that have no position yet. */
    RowScope earlyRows() {
        return new RowScope(context);
    }

    RowScope filteredRows() {
        return new RowScope(context, earlyFunctions, earlyFunctions, null);
    }

    /** The slot of what a stage before the operation works out. */
    Expr.Slot computed(String text) {
        return new Expr.Slot(text, inputs.of(new Input.Computed(text, 0)));
    }

    /** Compiles {@code messageId}, which names a row and is none of its values. */
    @Nullable
    Expr messageId() {
        int earlier = inputs.requests().size();
        Expr id = condition(
                Option.MESSAGE_ID,
                new RowScope(new RowScope.Context(definition, conventions, inputs, context.lets(), new ValuesRead())));
        idReadsRow = inputs.requests().stream()
                .skip(earlier)
                .anyMatch(slot -> !(inputs.toList().get(slot) instanceof Input.Header));
        return id;
    }

    /** Has the reader give this, whether or not an expression needs it. */
    void read(Input input) {
        inputs.of(input);
    }

    /** The slot of each input that has been asked for so far. */
    List<Integer> requests() {
        return inputs.requests();
    }

    List<Input> inputs() {
        return inputs.toList();
    }

    @Nullable
    Expr condition(Option option, Scope scope) {
        String text = definition.get(option);
        return text == null ? null : Sql.expression(option.toString(), text, scope, conventions.limits());
    }

    List<Item> items(Option option, Scope scope) {
        String text = definition.get(option);
        return text == null ? List.of() : Sql.items(option.toString(), text, scope, conventions.limits());
    }

    List<Item> keys(Option option, Scope scope) {
        return withoutFixedValues(option, items(option, scope));
    }

    /** A key such as {@code 'region'} or {@code 1} is a slip that would put all rows in one group. */
    private static List<Item> withoutFixedValues(Option option, List<Item> keys) {
        for (Item key : keys) {
            if (key.expr().constant().isPresent()
                    && key.name().equals(key.expr().text())) {
                throw new AggkitException("In " + option + ", " + key.name() + " is a fixed value, not a column."
                        + " A column's name takes double quotes; to keep the fixed value, name it with as");
            }
        }
        return keys;
    }

    List<Item> order(Option option, Scope scope) {
        String text = definition.get(option);
        return text == null ? List.of() : Sql.order(option.toString(), text, scope, conventions.limits());
    }

    /** The slot of a prepared column. */
    int prepare(Function<Batch, Column> column) {
        return prepare("", column);
    }

    int prepare(String owner, Function<Batch, Column> column) {
        int slot = slotOwners.size();
        slotOwners.add(owner);
        preparers.add((batch, prepared) -> prepared[slot] = column.apply(batch));
        return slot;
    }

    int prepareKeys(List<Item> items) {
        return prepare(batch -> Item.keysOf(items, batch, conventions));
    }

    /** The slot of a column that is missing where the condition does not hold. */
    int prepareCondition(Option option, Expr condition) {
        return prepareArguments(option.toString(), List.of(), condition);
    }

    /** The first slot of an aggregate's arguments; its filter follows them. Rows that it turns away are not read. */
    int prepareArguments(String owner, List<Expr> arguments, @Nullable Expr filter) {
        int first = slotOwners.size();
        checks.addArguments(first, arguments);
        preparers.add((batch, prepared) -> {
            Column[] columns = Aggregate.evaluate(arguments, filter, batch);
            System.arraycopy(columns, 0, prepared, first, columns.length);
        });
        slotOwners.addAll(Collections.nCopies(arguments.size() + (filter == null ? 0 : 1), owner));
        return first;
    }

    /** Turns a batch of inputs into one of prepared columns. Call it once all is compiled. */
    Stage.Stateless preparation() {
        int width = slotOwners.size();
        return batch -> {
            Column[] columns = new Column[width];
            for (BiConsumer<Batch, Column[]> preparer : preparers) {
                preparer.accept(batch, columns);
            }
            // Stored rows are added again without their input.
            return batch.withColumns(
                    live ? conventions : conventions.with(batch.conventions().opening()), columns);
        };
    }
}
