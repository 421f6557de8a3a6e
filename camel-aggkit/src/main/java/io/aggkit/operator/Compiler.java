package io.aggkit.operator;

import io.aggkit.expr.Expr;
import io.aggkit.expr.Item;
import io.aggkit.expr.Scope;
import io.aggkit.expr.Sql;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Conventions;
import io.aggkit.value.Input;
import io.aggkit.value.Keys;
import io.aggkit.value.NumberColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a definition's expressions need while they are compiled: the inputs to read, and the prepared
 * columns, which are all that an operator sees of a row.
 */
final class Compiler {
    private final Definition definition;
    private final Conventions conventions;
    private final Slots<Input> inputs = new Slots<>();
    private final List<Positions.Call> positions = new ArrayList<>();
    private final ValuesRead valuesRead = new ValuesRead();
    private final RowScope rows;
    private final List<BiConsumer<Batch, Column[]>> preparers = new ArrayList<>();
    private int preparedWidth;

    private final boolean live;
    private List<Integer> keySlots = List.of();
    private List<Item> byItems = List.of();
    private boolean computesResults;
    private boolean idReadsRow;
    private final List<String> addedColumns = new ArrayList<>();

    /** @param earlier those of the step before, for what the definition leaves open */
    Compiler(Definition definition, boolean live, Conventions earlier) {
        this.definition = definition;
        this.live = live;
        // The engine counts open groups itself. The keys whose positions are kept are not among them.
        this.conventions = (live ? definition.with(Option.MAX_GROUPS, String.valueOf(Integer.MAX_VALUE)) : definition)
                .conventions()
                .after(earlier);
        this.rows = new RowScope(definition, inputs, positions, 1).noting(valuesRead);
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
        List<Item> items = keys(Option.BY, rows);
        byItems = items;
        keySlots = inputs.requests().stream()
                .skip(earlier)
                .filter(slot -> inputs.toList().get(slot) instanceof Input.Field)
                .toList();
        return items;
    }

    List<Item> byItems() {
        return byItems;
    }

    List<Integer> keySlots() {
        return keySlots;
    }

    /** Notes that finishing a group takes more than its aggregates, and so can fail. */
    void noteComputedResult() {
        computesResults = true;
    }

    /** Notes the columns of a result that {@code select} adds to those of its rows. */
    void noteAddedColumns(List<Item> items) {
        items.forEach(item -> addedColumns.add(item.name()));
    }

    List<String> addedColumns() {
        return addedColumns;
    }

    boolean computesResults() {
        return computesResults;
    }

    Conventions conventions() {
        return conventions;
    }

    /** The scope of rows that have passed {@code where} and {@code sortInput}. */
    RowScope rows() {
        return rows;
    }

    RowScope earlyRows(@Nullable List<Positions.Call> earlyPositions) {
        return new RowScope(definition, inputs, earlyPositions, 0).noting(valuesRead);
    }

    /** Compiles {@code messageId}, which names a row and is none of its values. */
    @Nullable
    Expr messageId() {
        int earlier = inputs.requests().size();
        Expr id = condition(Option.MESSAGE_ID, new RowScope(definition, inputs, null, 0));
        idReadsRow = inputs.requests().stream()
                .skip(earlier)
                .anyMatch(slot -> !(inputs.toList().get(slot) instanceof Input.Header));
        return id;
    }

    boolean idReadsRow() {
        return idReadsRow;
    }

    ValuesRead valuesRead() {
        return valuesRead;
    }

    /** Has the reader tell each row's own message. */
    void readEnvelopes() {
        inputs.of(Input.Whole.ENVELOPE);
    }

    List<Positions.Call> positions() {
        return List.copyOf(positions);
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

    /** A key such as {@code 'region'} or {@code 1} is a slip that would put all rows in one group. */
    List<Item> keys(Option option, Scope scope) {
        List<Item> keys = items(option, scope);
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

    /** @param conventions the plan's, so that a key is the same whatever input it came in */
    static Keys keysOf(List<Item> items, Batch batch, Conventions conventions) {
        Column[] parts = new Column[items.size()];
        for (int part = 0; part < parts.length; part++) {
            parts[part] = items.get(part).expr().eval(batch);
        }
        return new Keys(batch.size(), conventions, parts);
    }

    /** The slot of a prepared column. */
    int prepare(Function<Batch, Column> column) {
        int slot = preparedWidth++;
        preparers.add((batch, prepared) -> prepared[slot] = column.apply(batch));
        return slot;
    }

    int prepareKeys(List<Item> items) {
        return prepare(batch -> keysOf(items, batch, conventions));
    }

    /** The slot of a column that is missing where the condition does not hold. */
    int prepareCondition(Expr condition) {
        return prepareArguments(List.of(), condition);
    }

    /** The first slot of an aggregate's arguments; its filter follows them. Rows that it turns away are not read. */
    int prepareArguments(List<Expr> arguments, @Nullable Expr filter) {
        int first = preparedWidth;
        if (filter == null) {
            arguments.forEach(argument -> prepare(argument::eval));
            return first;
        }
        preparers.add((batch, prepared) -> {
            int[] rows = filter.rowsWhere(batch);
            Batch passing = batch.select(rows);
            int slot = first;
            for (Expr argument : arguments) {
                prepared[slot++] = argument.eval(passing).spread(rows, batch.size());
            }
            prepared[slot] = new NumberColumn(rows.length).spread(rows, batch.size());
        });
        preparedWidth += arguments.size() + 1;
        return first;
    }

    /** Turns a batch of inputs into one of prepared columns. Call it once all is compiled. */
    UnaryOperator<Batch> preparation() {
        int width = preparedWidth;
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
