package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberTypes;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.stage.FilterStage;
import io.aggkit.internal.stage.FinishStage;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.stage.OperateStage;
import io.aggkit.internal.stage.PositionStage;
import io.aggkit.internal.stage.Positions;
import io.aggkit.internal.stage.ReadStage;
import io.aggkit.internal.stage.Run;
import io.aggkit.internal.stage.RunContext;
import io.aggkit.internal.stage.SortStage;
import io.aggkit.internal.stage.Stage;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.OpeningRows;
import io.aggkit.internal.window.Window;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A definition, compiled once to a list of stages. It holds no state: each {@link Run} has its own. */
public final class Plan {
    final Definition definition;
    final DefinitionCompiler compiled;
    final Projection projection;
    final List<Item> partitionBy;
    final OperatorPlan operator;
    final FinishStage finish;
    final @Nullable Expr completionPredicate;
    final @Nullable Expr messageId;

    /** The places of the aggregates on which {@code having} depends, and {@code completionPredicate}. */
    final BitSet usedByHaving;

    final BitSet usedByPredicate;
    final boolean keepsPositions;
    final boolean holdsInput;
    final LiveExtras extras;

    /** Read; then filter, sort, count positions and prepare; then operate, and finish. */
    private final List<Stage> stages;

    /** The same with the filter before the sort, where that is not its place now. State of format 1 has begun so. */
    private final @Nullable List<Stage> filteringFirst;

    private final boolean preparesAhead;

    /** The key columns that come out as they came in. */
    private final Set<String> plainKeys;

    /** @param earlier those of the step before, for what the definition leaves open */
    Plan(Definition definition, boolean live, Conventions earlier) {
        this.definition = definition;
        compiled = new DefinitionCompiler(definition, live, earlier);
        List<Positions.Call> filterPositions = new ArrayList<>();
        partitionBy = compiled.keys(Option.PARTITION_BY, compiled.earlyRows(null));
        Expr where = compiled.condition(Option.WHERE, compiled.earlyRows(filterPositions));
        List<Item> sortInput = compiled.order(Option.SORT_INPUT, compiled.earlyRows(null));
        operator = new OperatorPlanner(compiled).compile(partitionBy);

        Slots<Input> resultInputs = new Slots<>();
        ResultScope results = new ResultScope(definition, resultInputs, operator);
        Expr having = compiled.condition(Option.HAVING, results);
        usedByHaving = results.takeAggregatesUsed(compiled.aggregates);
        List<Item> orderBy = compiled.order(Option.ORDER_BY, results);
        completionPredicate = compiled.condition(Option.COMPLETION_PREDICATE, results);
        usedByPredicate = results.takeAggregatesUsed(compiled.aggregates);
        messageId = compiled.messageId();
        if (live && definition.flag(Option.BATCH)) {
            compiled.readEnvelopes();
        }
        extras = live ? LiveExtras.of(compiled) : LiveExtras.NONE;
        projection = new Projection(compiled.inputs(), compiled.conventions());
        plainKeys = Stream.concat(partitionBy.stream(), compiled.byItems.stream())
                .filter(key -> key.expr() instanceof Expr.Slot)
                .map(Item::name)
                .collect(Collectors.toSet());
        // With sorted=true, a later row may show that a group which was given out was not whole.
        finish = new FinishStage(
                new Projection(resultInputs.toList(), compiled.conventions()),
                results.ofGroups(),
                having,
                orderBy,
                definition.number(Option.LIMIT, Long.MAX_VALUE),
                !definition.flag(Option.SORTED));

        keepsPositions = !compiled.positions().isEmpty() || !filterPositions.isEmpty();
        holdsInput = !sortInput.isEmpty() || Positions.needWholeInput(compiled.positions());
        if (Positions.needWholeInput(filterPositions)) {
            throw new AggkitException("Option where cannot use ntile. Group by it, and filter with having");
        }
        if (!partitionBy.isEmpty() && !keepsPositions && definition.operation() != Operation.RUNS) {
            throw new AggkitException("Option partitionBy is for runs, row_number, lag and ntile. Did you mean 'by'?");
        }
        List<Stage> filter = new ArrayList<>(counting(filterPositions));
        filter.add(new FilterStage(where));
        List<Stage> sort = holdsInput ? List.of(new SortStage(sortInput)) : List.of();
        boolean sortsFirst = !filterPositions.isEmpty() && !sortInput.isEmpty();
        stages = sortsFirst ? stages(sort, filter) : stages(filter, sort);
        filteringFirst = sortsFirst ? stages(filter, sort) : null;
        preparesAhead =
                definition.functions().isEmpty() && intake().stream().allMatch(Stage.Stateless.class::isInstance);
    }

    private List<Stage> stages(List<Stage> first, List<Stage> second) {
        List<Stage> all = new ArrayList<>(List.of(new ReadStage(holdsInput)));
        all.addAll(first);
        all.addAll(second);
        all.addAll(counting(compiled.positions()));
        all.add(compiled.preparation());
        all.add(new OperateStage(
                operator.operators(),
                finish.orderBy().isEmpty() ? operator.closing() : OperateStage.Closing.AT_THE_END));
        all.add(finish);
        return all;
    }

    private List<Stage> counting(List<Positions.Call> calls) {
        return calls.isEmpty() ? List.of() : List.of(new PositionStage(calls, partitionBy));
    }

    /** The stages between reading and operating, which turn rows into prepared ones. */
    List<Stage> intake() {
        return stages.subList(1, stages.size() - 2);
    }

    /** @throws AggkitException if an expression is wrong, or options do not combine */
    public static Plan of(Definition definition) {
        for (Option option : definition.options().keySet()) {
            if (option.topic() == Option.Topic.LIVE) {
                throw new AggkitException("Option " + option + " is for live aggregation, which needs a name: aggkit:"
                        + definition.operation() + ":<name>");
            }
        }
        return new Plan(definition, false, Conventions.DEFAULT);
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
        return Optional.ofNullable(operator.schema()).map(Schema::names);
    }

    /** The result's columns for an input with these, as far as they are known without a row. */
    public List<String> resultColumns(List<String> input) {
        if (operator.schema() != null || definition.operation() == Operation.PIVOT) {
            return resultColumns()
                    .orElseGet(() -> Stream.concat(
                                    operator.keys().names().stream(),
                                    compiled.windows == null ? Stream.empty() : Window.COLUMNS.stream())
                            .toList());
        }
        Stream<String> added = compiled.addedColumns.stream()
                .filter(name -> input.stream().map(Names::loose).noneMatch(Names.loose(name)::equals));
        return input.isEmpty() || (definition.operation() == Operation.LIST && operator.groups() != null)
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
        return start(OpeningRows.NONE);
    }

    /** A run over the one input that has these opening rows. */
    public Run start(OpeningRows opening) {
        return start(
                stages, new RunContext(projection.with(projection.conventions().with(opening))));
    }

    private static Run start(List<Stage> stages, RunContext context) {
        return new Run(stages, stages.size() - 2, context);
    }

    /** Goes on from what {@link Run#write} wrote. */
    public Run resume(Decoder in) {
        Decoder again = in.copy();
        RunContext context = new RunContext(projection);
        Run run = start(stages, context).read(in);
        return filteringFirst != null && context.positions().get(0).hasSeenRows()
                ? start(filteringFirst, new RunContext(projection)).read(again)
                : run;
    }

    /** Does the work that depends on no other batch. Any thread may call it; users' code is not run. */
    public InputBatch workAhead(Batch input) {
        if (!preparesAhead) {
            return new InputBatch(input, null);
        }
        try {
            Batch batch = input;
            for (Stage stage : intake()) {
                batch = ((Stage.Stateless) stage).apply(batch);
            }
            return new InputBatch(input, batch);
        } catch (AggkitException e) {
            // The run finds the fault again in its turn, when the row's number is known.
            input.findings().marks.clear();
            return new InputBatch(input, null);
        }
    }
}
