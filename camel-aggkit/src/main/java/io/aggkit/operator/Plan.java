package io.aggkit.operator;

import io.aggkit.expr.Expr;
import io.aggkit.expr.Item;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Conventions;
import io.aggkit.value.Decoder;
import io.aggkit.value.Envelope;
import io.aggkit.value.Input;
import io.aggkit.value.Names;
import io.aggkit.value.NumberTypes;
import io.aggkit.value.Opening;
import io.aggkit.value.Projection;
import io.aggkit.value.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A definition, compiled once. It holds no state: each {@link Run} has its own. */
public final class Plan {
    final Definition definition;
    final Projection projection;
    final List<Item> partitionBy;
    final List<Positions.Call> filterPositions = new ArrayList<>();
    final @Nullable Expr where;
    final List<Item> sortInput;
    final List<Positions.Call> positions;
    final UnaryOperator<Batch> preparation;
    final Blueprint blueprint;
    final Ending ending;
    final boolean holdsInput;
    final @Nullable Expr completionPredicate;
    final @Nullable Expr messageId;
    final boolean idReadsRow;
    final ValuesRead valuesRead;
    /** The slots of the columns that {@code by} reads. */
    final List<Integer> keySlots;

    final boolean computesResults;
    private final boolean preparesAhead;
    private final List<String> addedColumns;

    /** The key columns that come out as they came in. */
    private final Set<String> plainKeys;

    /** What happens to finished rows. */
    record Ending(
            Projection projection,
            Map<Integer, Expr> ofGroups,
            @Nullable Expr having,
            List<Item> orderBy,
            long limit) {
        /** The batch that {@code having} and {@code orderBy} are evaluated on. */
        Batch view(Output output) {
            return view(output, Opening.NONE);
        }

        Batch view(Output output, Opening opening) {
            Batch batch = projection
                    .with(projection.conventions().with(opening))
                    .project(output.rows(), Envelope.NONE, Output.ORIGIN);
            for (Map.Entry<Integer, Expr> slot : ofGroups.entrySet()) {
                batch = batch.withColumn(slot.getKey(), slot.getValue().eval(Objects.requireNonNull(output.groups())));
            }
            return batch;
        }
    }

    /** A batch of inputs, with whatever work could be done on it before its turn. */
    public record Ahead(Batch input, @Nullable Batch prepared) {}

    Plan(Definition definition, boolean live) {
        this(definition, live, Conventions.DEFAULT);
    }

    private Plan(Definition definition, boolean live, Conventions earlier) {
        this.definition = definition;
        Compiler compiler = new Compiler(definition, live, earlier);
        partitionBy = compiler.keys(Option.PARTITION_BY, compiler.earlyRows(null));
        where = compiler.condition(Option.WHERE, compiler.earlyRows(filterPositions));
        sortInput = compiler.order(Option.SORT_INPUT, compiler.earlyRows(null));
        blueprint = new Blueprints(compiler).compile(partitionBy);
        Slots<Input> resultInputs = new Slots<>();
        ResultScope results = new ResultScope(definition, resultInputs, blueprint);
        Expr having = compiler.condition(Option.HAVING, results);
        List<Item> orderBy = compiler.order(Option.ORDER_BY, results);
        completionPredicate = compiler.condition(Option.COMPLETION_PREDICATE, results);
        messageId = compiler.messageId();
        idReadsRow = compiler.idReadsRow();
        valuesRead = compiler.valuesRead();
        if (live && definition.flag(Option.BATCH, false)) {
            compiler.readEnvelopes();
        }
        keySlots = compiler.keySlots();
        computesResults = compiler.computesResults();
        plainKeys = Stream.concat(partitionBy.stream(), compiler.byItems().stream())
                .filter(key -> key.expr() instanceof Expr.Slot)
                .map(Item::name)
                .collect(Collectors.toSet());
        addedColumns = List.copyOf(compiler.addedColumns());
        ending = new Ending(
                new Projection(resultInputs.toList(), compiler.conventions()),
                results.ofGroups(),
                having,
                orderBy,
                definition.has(Option.LIMIT) ? definition.number(Option.LIMIT, 0) : Long.MAX_VALUE);
        positions = compiler.positions();
        preparation = compiler.preparation();
        projection = new Projection(compiler.inputs(), compiler.conventions());
        holdsInput = !sortInput.isEmpty() || Positions.needWholeInput(positions);
        boolean positional = !positions.isEmpty() || !filterPositions.isEmpty();
        preparesAhead = !positional && !holdsInput && definition.functions().isEmpty();
        if (Positions.needWholeInput(filterPositions)) {
            throw new AggkitException("Option where cannot use ntile. Group by it, and filter with having");
        }
        if (!partitionBy.isEmpty() && !positional && definition.operation() != Operation.RUNS) {
            throw new AggkitException("Option partitionBy is for runs, row_number, lag and ntile. Did you mean 'by'?");
        }
    }

    /** @throws AggkitException if an expression is wrong, or options do not combine */
    public static Plan of(Definition definition) {
        for (Option option : definition.options().keySet()) {
            if (option.isLive()) {
                throw new AggkitException("Option " + option + " is for live aggregation, which needs a name: aggkit:"
                        + definition.operation() + ":<name>");
            }
        }
        return new Plan(definition, false);
    }

    public Definition definition() {
        return definition;
    }

    /** What a reader has to put into the batches of a run. */
    public Projection projection() {
        return projection;
    }

    /** The result's columns, if the definition alone tells them. */
    public Optional<List<String>> resultColumns() {
        return Optional.ofNullable(blueprint.schema()).map(Schema::names);
    }

    /** The result's columns for an input with these, as far as they are known without a row. */
    public List<String> resultColumns(List<String> input) {
        if (blueprint.schema() != null || definition.operation() == Operation.PIVOT) {
            return resultColumns().orElseGet(() -> blueprint.keys().names());
        }
        Stream<String> added = addedColumns.stream()
                .filter(name -> input.stream().map(Names::loose).noneMatch(Names.loose(name)::equals));
        return input.isEmpty() || definition.has(Option.SIZE)
                ? List.of()
                : Stream.concat(input.stream(), added).toList();
    }

    /** Gives each computed column of numbers one Java type, over all parts of a result. */
    public List<Column> withUniformNumbers(List<Column> parts) {
        boolean computes = switch (definition.operation()) {
            case GROUP, PIVOT, RUNS -> true;
            case DISTINCT, LIST, UNPIVOT -> false;
        };
        return computes ? NumberTypes.unify(parts, plainKeys) : parts;
    }

    /** The same, for the result of a step that read its input in this way. */
    public Plan after(Conventions earlier) {
        return new Plan(definition, false, earlier);
    }

    /** A run over any number of inputs. */
    public Run start() {
        return start(Opening.NONE);
    }

    /** A run over the one input that has this opening. */
    public Run start(Opening opening) {
        return new Run(this, opening);
    }

    /** Goes on from what {@link Run#write} wrote. */
    public Run resume(Decoder in) {
        Run run = start();
        run.read(in);
        return run;
    }

    /** Does the work that depends on no other batch. Any thread may call it; users' code is not run. */
    public Ahead workAhead(Batch input) {
        try {
            return new Ahead(input, preparesAhead ? preparation.apply(filter(input)) : null);
        } catch (AggkitException e) {
            // The run finds the fault again in its turn, when the row's number is known.
            input.evidence().forgetMarks();
            return new Ahead(input, null);
        }
    }

    Batch filter(Batch batch) {
        if (where == null) {
            return batch;
        }
        int[] rows = where.rowsWhere(batch);
        return rows.length == batch.size() ? batch : batch.select(rows);
    }
}
