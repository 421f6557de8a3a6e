package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.NumberTypes;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.stage.BestRows;
import io.aggkit.internal.stage.FilterStage;
import io.aggkit.internal.stage.FinishStage;
import io.aggkit.internal.stage.HoldingStage;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.stage.OperateStage;
import io.aggkit.internal.stage.ReadStage;
import io.aggkit.internal.stage.Run;
import io.aggkit.internal.stage.RunContext;
import io.aggkit.internal.stage.SortStage;
import io.aggkit.internal.stage.Stage;
import io.aggkit.internal.stage.UnnestStage;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.OpeningRows;
import io.aggkit.internal.window.Window;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    /** Why it holds the whole input, if it does. */
    final @Nullable String holding;
    /** Whose positions live state keeps: one list, unless the functions disagree. */
    final List<List<Item>> positionKeys;

    final @Nullable MapPlanner map;
    private final @Nullable LookupPlanner lookup;
    /** The first stages of the intake. Live, rows pass them before they get their identities. */
    final List<UnnestStage> unnesting;

    final LiveExtras extras;

    /** Read; then unnest, filter, sort, count positions and prepare; then operate, and finish. */
    private final List<Stage> stages;

    /** The same with the filter before the sort, where that is not its place now. State of format 1 has begun so. */
    private final @Nullable List<Stage> filteringFirst;

    private final boolean preparesAhead;

    /** Tells the result columns that do not come out as they came in; null if there are none. */
    private final @Nullable Predicate<String> isComputed;

    /** @param earlier those of the step before, for what the definition leaves open */
    Plan(Definition definition, boolean live, Conventions earlier) {
        this.definition = definition;
        compiled = new DefinitionCompiler(definition, live, earlier);
        partitionBy = compiled.keys(Option.PARTITION_BY, compiled.earlyRows());
        Expr where = compiled.condition(Option.WHERE, compiled.filteredRows());
        List<Item> sortInput = compiled.order(Option.SORT_INPUT, compiled.earlyRows());
        OperatorPlanner planner = new OperatorPlanner(compiled);
        operator = planner.compile(partitionBy);
        map = planner.map;
        lookup = planner.lookup;

        ResultScope results = new ResultScope(compiled, operator);
        Expr having = map != null ? null : compiled.condition(Option.HAVING, results);
        usedByHaving = map != null ? map.usedByHaving : results.takeAggregatesUsed(compiled.aggregates);
        List<Item> orderBy = map != null ? List.of() : compiled.order(Option.ORDER_BY, results);
        completionPredicate = compiled.condition(Option.COMPLETION_PREDICATE, results);
        usedByPredicate = results.takeAggregatesUsed(compiled.aggregates);
        messageId = compiled.messageId();
        if (live && definition.flag(Option.BATCH)) {
            compiled.read(Input.Whole.ENVELOPE);
        }
        if (live && definition.has(Option.UNNEST)) {
            // It is what is kept of an item that is rejected.
            compiled.read(Input.Whole.ROW);
        }
        extras = live ? LiveExtras.of(compiled) : LiveExtras.NONE;
        projection = new Projection(compiled.inputs(), compiled.conventions());
        isComputed = computedColumns();
        compiled.readsClock |= projection.inputs().contains(Input.Whole.NOW);
        // With sorted=true, a later row may show that a group which was given out was not whole.
        finish = new FinishStage(
                new Projection(results.inputs(), compiled.conventions()),
                results.ofGroups(),
                having,
                orderBy,
                definition.number(Option.LIMIT, Long.MAX_VALUE),
                !definition.flag(Option.SORTED) && !definition.has(Option.TOTALS),
                definition.has(Option.TOTALS) && definition.has(Option.BY));

        requireFitPositions();
        positionKeys = Stream.of(compiled.earlyFunctions, compiled.functions)
                .flatMap(functions -> functions.partitions(partitionBy).stream())
                .toList();
        keepsPositions = !positionKeys.isEmpty();
        boolean sorts = !sortInput.isEmpty() || compiled.functions.countsInput();
        holding = sorts
                ? "ntile"
                : compiled.functions
                        .ofWholeInput()
                        .orElse(
                                operator.beforePreparing().stream().anyMatch(HoldingStage.class::isInstance)
                                        ? "It"
                                        : null);
        unnesting = IntStream.range(0, compiled.unnested.size())
                .mapToObj(list -> new UnnestStage(compiled.unnested.get(list), list + 1, projection.inputs()))
                .toList();

        List<Stage> filter = new ArrayList<>(compiled.earlyFunctions.stages(partitionBy));
        boolean sortsFirst = !filter.isEmpty() && !sortInput.isEmpty();
        if (sortsFirst && lookup != null) {
            throw new AggkitException(
                    "In lookup, where cannot use row_number or lag beside sortInput. Sort and filter in a step before");
        }
        filter.add(new FilterStage(where));
        filter.addAll(operator.beforeSort());
        List<Stage> sort = sorts
                ? List.of(new SortStage(sortInput, Long.MAX_VALUE, sortInput.isEmpty() ? null : bestRows()))
                : List.of();
        stages = sortsFirst ? stages(sort, filter) : stages(filter, sort);
        filteringFirst = sortsFirst ? stages(filter, sort) : null;
        preparesAhead = definition.functions().isEmpty()
                && !(live && !unnesting.isEmpty())
                && intake().stream().allMatch(Stage.Stateless.class::isInstance);
    }

    /** Set if all that counts of a key's rows is the one that {@code distinct} keeps. */
    private BestRows.@Nullable Rule bestRows() {
        boolean keepsOneRow = definition.operation() == Operation.DISTINCT
                && definition.has(Option.BY)
                && Stream.of(Option.FILL, Option.SORTED).noneMatch(definition::flag)
                && Objects.requireNonNull(compiled.aggregates).parts().size() == 1;
        return keepsOneRow
                        && compiled.windows == null
                        && !keepsPositions
                        && definition.functions().isEmpty()
                ? new BestRows.Rule(compiled.byItems, definition.is(Option.KEEP, "last"), compiled.conventions())
                : null;
    }

    private void requireFitPositions() {
        if (compiled.earlyFunctions.countsInput()) {
            throw new AggkitException(
                    definition.has(Option.LET)
                            ? "Options where and let cannot use ntile. Write it in select or by, and filter with having"
                            : "Option where cannot use ntile. Group by it, and filter with having");
        }
        if (!partitionBy.isEmpty()
                && !compiled.earlyFunctions.followsOption()
                && !compiled.functions.followsOption()
                && definition.operation() != Operation.RUNS) {
            throw new AggkitException("Option partitionBy is for runs, row_number, lag and ntile. "
                    + (map != null ? "A call with over has its own partition by" : "Did you mean 'by'?"));
        }
    }

    private @Nullable Predicate<String> computedColumns() {
        Set<String> plainKeys = Stream.concat(partitionBy.stream(), compiled.byItems.stream())
                .filter(key -> key.expr() instanceof Expr.Slot)
                .map(Item::name)
                .collect(Collectors.toSet());
        return switch (definition.operation()) {
            case GROUP, PIVOT, RUNS -> name -> !plainKeys.contains(name);
            case MAP -> Objects.requireNonNull(map).computedColumns()::contains;
            case DISTINCT, LIST, UNPIVOT, LOOKUP -> null;
        };
    }

    private List<Stage> stages(List<Stage> first, List<Stage> second) {
        List<Stage> all = new ArrayList<>(List.of(new ReadStage(holding != null)));
        all.addAll(unnesting);
        all.addAll(first);
        all.addAll(second);
        all.addAll(compiled.functions.stages(partitionBy));
        all.addAll(operator.beforePreparing());
        all.add(compiled.preparation());
        all.add(new OperateStage(
                operator.operators(),
                operator.closing(),
                !finish.ofGroups().isEmpty(),
                !finish.orderBy().isEmpty()));
        all.add(finish);
        return all;
    }

    /** The stages between reading and operating, which turn rows into prepared ones. */
    List<Stage> intake() {
        return stages.subList(1, stages.size() - 2);
    }

    /** Whether each row gives exactly one result row. */
    public boolean givesRowForRow() {
        return (map != null || lookup != null)
                && Stream.of(Option.UNNEST, Option.WHERE, Option.HAVING, Option.LIMIT, Option.REJECTS_TO)
                        .noneMatch(definition::has)
                && !definition.is(Option.UNMATCHED, "drop");
    }

    /** Null for another operation. */
    public @Nullable LookupPlanner lookup() {
        return lookup;
    }

    /** Whether it needs to be told the time. */
    public boolean readsClock() {
        return compiled.readsClock;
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

    /** The lists of {@code unnest}, in order. */
    public List<Sql.Unnested> unnested() {
        return compiled.unnested;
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
        if (map != null) {
            return map.columnsFor(input);
        }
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

    /** What gives each computed column of numbers one Java type, over all parts of a result; null if there is none. */
    public @Nullable NumberTypes newNumberTypes() {
        return isComputed == null ? null : new NumberTypes(isComputed);
    }

    /** Whether it calls code of its user, which stays on the caller's thread. */
    public boolean runsUsersCode() {
        return !definition.functions().isEmpty() || !definition.folds().isEmpty();
    }

    /** The same, for the result of a step that read its input in this way. */
    public Plan after(Conventions earlier) {
        return new Plan(definition, false, earlier);
    }

    /** A run over any number of inputs, whose state can be written. */
    public Run start() {
        return start(stages, new RunContext(projection));
    }

    /** A run over the one input that has these opening rows. */
    public Run start(OpeningRows opening, Workspace space) {
        return start(
                stages, new RunContext(projection.with(projection.conventions().with(opening)), space, false));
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
