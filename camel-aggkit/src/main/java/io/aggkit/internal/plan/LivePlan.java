package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.EventTimes;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.operator.GroupAggregates;
import io.aggkit.internal.operator.WindowSlots;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.stage.Positions;
import io.aggkit.internal.stage.UnnestStage;
import io.aggkit.internal.value.Conventions;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan for rows that come over time, where the group of each key has state of its own and closes by itself. */
public final class LivePlan {
    /** Java code stands in the text of a definition as a column with this in its name. */
    public static final String CODE_MARK = " (Java";

    final Plan plan;
    final boolean checksResults;
    private final OperatorPlan.KeyColumns keys;
    private final boolean passesFirstRow;
    private final boolean canRefuse;
    private final int memberSlot;
    private final int maxGroups;
    private final long idRetention;
    private final boolean keepsEveryRow;
    private final boolean growsWithRows;
    private final long rowsAddedUnseen;
    private final List<Expr> messageFunctions;
    private final StateLayout layout;
    /** Reads what this plan has written. */
    public final LayoutChange unchanged;

    private LivePlan(Plan plan) {
        this.plan = plan;
        Definition definition = plan.definition;
        maxGroups = definition.number(Option.MAX_GROUPS);
        memberSlot = definition.flag(Option.BATCH) ? plan.projection.inputs().indexOf(Input.Whole.ENVELOPE) : -1;
        idRetention = definition.duration(Option.ID_RETENTION).toMillis();
        boolean acrossKeys = definition.flag(Option.SORTED) || definition.has(Option.KEYS);
        keys = acrossKeys ? OperatorPlan.KeyColumns.NONE : plan.operator.keys();
        passesFirstRow = passesFirstRow(definition);
        // A part of a window has no result of its own.
        checksResults = windows() == null && (plan.compiled.computesResults || plan.finish.having() != null);
        var operator = plan.operator.operators().get();
        canRefuse = checksResults
                || acrossKeys
                || plan.completionPredicate != null
                || definition.has(Option.ON)
                || operator.canRefuse();
        GroupAggregates aggregates = operator.aggregates();
        keepsEveryRow = aggregates != null && aggregates.keepsEveryRow();
        growsWithRows = aggregates != null && aggregates.growsWithRows();
        boolean isRuns = definition.operation() == Operation.RUNS;
        rowsAddedUnseen = canRefuse || isRuns ? 0 : definition.number(Option.SIZE, Integer.MAX_VALUE) - 1;
        messageFunctions = plan.compiled.rows().messageFunctions(plan.projection.inputs());
        layout = StateLayout.of(
                plan,
                passesFirstRow,
                !acrossKeys
                        && !isRuns
                        && !definition.operation().isPerRow()
                        && definition.operation() != Operation.LIST);
        unchanged = new LayoutChange(layout, layout);
    }

    /** @throws AggkitException if the definition is wrong, needs the whole input, or could leave a group open for ever */
    public static LivePlan of(Definition definition) {
        LiveRules.requireOptions(definition);
        Plan plan = new Plan(definition, true, Conventions.DEFAULT);
        LiveRules.requireClosing(plan);
        return new LivePlan(plan);
    }

    static boolean passesFirstRow(Definition definition) {
        return definition.operation() == Operation.DISTINCT
                && definition.is(Option.KEEP, "first")
                && Stream.of(Option.SORTED, Option.FILL).noneMatch(definition::flag)
                && Stream.of(Option.SELECT, Option.EMIT, Option.EVENT_TIME).noneMatch(definition::has);
    }

    /** Whether all that it has to send is sent at once, so that its open groups are no work that a flush has to do. */
    public boolean onlyRemembers() {
        return passesFirstRow || plan.definition.is(Option.SLIDE, "row");
    }

    public @Nullable WindowSlots windows() {
        return plan.compiled.windows;
    }

    /** The times of an input batch, as far as its rows have one. */
    public NumberColumn eventTimes(InputBatch batch) {
        Batch prepared = batch.prepared();
        return prepared != null && prepared.size() == batch.input().size()
                ? Objects.requireNonNull(windows()).timesOf(prepared)
                : EventTimes.whereKnown(Objects.requireNonNull(plan.compiled.eventTime), batch.input());
    }

    /** The message of a row that came in a batch of messages; else null. */
    public @Nullable Envelope memberAt(Batch input, int row, Envelope message) {
        return memberSlot >= 0 && input.column(memberSlot).get(row) instanceof Envelope inner && inner != message
                ? inner
                : null;
    }

    public LiveExtras extras() {
        return plan.extras;
    }

    /** The names of the keys that its groups are stored by. */
    public List<String> keyNames() {
        return keys.names();
    }

    /** Whether combining two groups takes as long as they are large. */
    public boolean growsWithRows() {
        return growsWithRows;
    }

    public Plan plan() {
        return plan;
    }

    public int maxGroups() {
        return maxGroups;
    }

    public StateLayout layout() {
        return layout;
    }

    /** The plan of a stored definition, with this one's Java code. */
    public LivePlan ofStored(String text) {
        Definition stored = Definition.parse(text);
        return ofStored(new Definition(
                stored.operation(), stored.options(), plan.definition.functions(), plan.definition.folds()));
    }

    /** The stored rows have passed the limits of their time, and no time closes their groups. */
    public static LivePlan ofStored(Definition stored) {
        String most = String.valueOf(Integer.MAX_VALUE);
        Definition patient = stored.has(Option.EVENT_TIME)
                ? stored.with(Option.GRACE, "9999999d").with(Option.MAX_AHEAD, "9999999d")
                : stored;
        return of(patient.with(Option.COMPLETION_MANUAL, "true")
                .with(Option.ID_RETENTION, "36500d")
                .with(Option.MAX_PIVOT_COLUMNS, most)
                .with(Option.MAX_NESTING, "1000")
                .with(Option.MAX_GROUPS, most));
    }

    /** Whether a group's state is about as large as its rows, so that a copy of it would save no room. */
    public boolean keepsEveryRow() {
        return keepsEveryRow;
    }

    /** Up to this size, a group takes a row without a look at its state: the row can neither fail nor close it. */
    public long rowsAddedUnseen() {
        return rowsAddedUnseen;
    }

    /** Whether the rows of a key can be added together, since none of them is refused by its group or closes it. */
    public boolean addsRowsAtOnce() {
        return plan.definition.operation() == Operation.GROUP
                && !canRefuse
                && !hasFolds()
                && Stream.of(
                                Option.COMPLETION_SIZE,
                                Option.COMPLETION_BYTES,
                                Option.KEEP_HEADERS,
                                Option.CLOSED_RETENTION,
                                Option.EVENT_TIME)
                        .noneMatch(plan.definition::has)
                && !plan.definition.is(Option.EMIT, "change");
    }

    /** The input slots that have to be numbers. Null unless those, and plain keys in the others, are sure to be taken. */
    public @Nullable BitSet slotsOfSafeNumbers() {
        boolean isPlain = addsRowsAtOnce()
                && !takesManyRows()
                && Stream.of(Option.WHERE, Option.MESSAGE_ID).noneMatch(plan.definition::has)
                && keys.items().stream().allMatch(key -> key.expr() instanceof Expr.Slot)
                && plan.projection.inputs().stream()
                        .allMatch(input -> input instanceof Input.Field || input instanceof Input.Header);
        return isPlain ? plan.compiled.aggregatedInputs : null;
    }

    /** True for plain {@code distinct}: a key's first row is its result, and the open group only remembers the key. */
    public boolean passesFirstRow() {
        return passesFirstRow;
    }

    /** Whether a row that was prepared without fault can still be refused by its group. */
    public boolean canRefuse() {
        return canRefuse;
    }

    /**
     * The keys of the open groups that prepared rows go to, or null if all go to one.
     *
     * @param order the place of each key in the order that stored keys have; null if that is this plan's
     */
    public @Nullable Keys keysOf(Batch prepared, int @Nullable [] order) {
        Keys own = keys.width() == 0 ? null : (Keys) prepared.column(keys.slot());
        return own == null || order == null ? own : own.reordered(order);
    }

    /** True for a row of {@code distinct} that has none of its {@code by} values, and so is a group by itself. */
    public boolean standsAlone(Batch prepared, int row) {
        return plan.definition.operation() == Operation.DISTINCT
                && plan.definition.has(Option.BY)
                && ((Keys) prepared.column(plan.operator.keys().slot())).isAllMissing(row);
    }

    /** The value of {@code messageId} for each row of an input batch, or null if the option is not set. */
    public @Nullable Column messageIds(Batch input) {
        return plan.messageId == null ? null : plan.messageId.eval(input);
    }

    /** Whether {@code messageId} depends on the row, and not on its message's headers alone. */
    public boolean idReadsRow() {
        return plan.compiled.idReadsRow;
    }

    public boolean hasFolds() {
        return !plan.definition.folds().isEmpty();
    }

    public ValuesRead valuesRead() {
        return plan.compiled.valuesRead;
    }

    /** Starts a record of the columns that rows have had. */
    public SeenColumns newSeenColumns() {
        return new SeenColumns(plan.projection, plan.definition.options().values());
    }

    /** How long identities are kept, in milliseconds. */
    public long idRetention() {
        return idRetention;
    }

    /** How long a sender or a flush waits while nothing is delivered. */
    public Duration deliveryTimeout() {
        return plan.definition.duration(Option.DELIVERY_TIMEOUT);
    }

    public boolean keepsPositions() {
        return plan.keepsPositions;
    }

    /** @throws AggkitException unless the result needs the order of each key's rows alone */
    public void requirePartitionable() {
        Definition definition = plan.definition;
        String reason = null;
        if (definition.flag(Option.SORTED)) {
            reason = "sorted=true depends on the order of all rows";
        } else if (definition.is(Option.STORE, "memory")) {
            reason = "store=memory has no meaning where Kafka holds the state";
        } else if ((keepsPositions() || definition.operation() == Operation.RUNS)
                && positionKeys().isEmpty()) {
            reason =
                    "runs, row_number, lag and over depend on the order of rows. Name what that order is kept for in partitionBy, or in the partition by of over";
        } else if (keepsPositions()
                && definition.operation() != Operation.MAP
                && !Item.canonical(plan.partitionBy).equals(Item.canonical(keys.items()))) {
            reason =
                    "row_number and lag need the rows of a group in one partition. Give partitionBy and by the same keys";
        }
        if (reason != null) {
            throw new AggkitException("This cannot run with engine=kafka, which keeps order per key alone: " + reason);
        }
    }

    List<Item> positionKeys() {
        return plan.keepsPositions ? plan.positionKeys.get(0) : plan.partitionBy;
    }

    /** Whether a message may hold any number of rows. */
    public boolean takesManyRows() {
        return plan.definition.flag(Option.BATCH) || unnests();
    }

    public boolean unnests() {
        return !plan.unnesting.isEmpty();
    }

    /** Passes on the batches of one message with a row for each item of {@code unnest}, numbered anew. */
    public Consumer<InputBatch> unnesting(Envelope message, Consumer<InputBatch> sink) {
        if (!unnests()) {
            return sink;
        }
        long[] rowsBefore = {0};
        return read -> {
            Batch rows = read.input();
            rows.requireNoFooter();
            for (UnnestStage stage : plan.unnesting) {
                rows = message.header(AggkitHeaders.REASON) == null ? stage.apply(rows) : stage.applyToRejected(rows);
            }
            sink.accept(new InputBatch(rows.withOrigin(rows.origin().asItems(rowsBefore[0])), null));
            rowsBefore[0] += rows.size();
        };
    }

    /** The value of {@code partitionBy} for each row of an input batch. */
    public Keys partitionsOf(Batch input) {
        return Item.keysOf(positionKeys(), input, plan.projection.conventions());
    }

    /** An input batch that can be stored. */
    public Batch withoutMessages(Batch input) {
        int slot = plan.projection.inputs().indexOf(Input.Whole.ENVELOPE);
        return slot < 0
                ? input
                : input.withColumn(
                        slot,
                        messageFunctions.isEmpty()
                                ? ObjectColumn.repeat(null, input.size())
                                : EarlyResults.of(messageFunctions, input));
    }

    /** Its positions begin anew, and are on the heap. */
    public LiveIntake newIntake() {
        return new LiveIntake(plan);
    }

    /** @param stores by step, before the filter and after it, where its positions are kept */
    public LiveIntake newIntake(IntFunction<Positions.Store> stores) {
        LiveIntake intake = new LiveIntake(plan);
        intake.keepPositionsIn(stores);
        return intake;
    }

    public LiveOperator newOperator() {
        return new LiveOperator(this);
    }
}
