package io.aggkit;

import io.aggkit.camel.AggkitStrategy;
import io.aggkit.internal.aggregate.Fold;
import io.aggkit.internal.camel.live.LiveNames;
import io.aggkit.internal.camel.step.Step;
import io.aggkit.internal.camel.strategy.StepStrategy;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.CommaList;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.JavaFunction;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Expression;
import org.apache.camel.Predicate;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/**
 * Defines an operation in Java. Each method has the name of its option and gives a new, immutable builder.
 *
 * <pre>{@code
 * Aggkit<Sale> totals = Aggkit.group("region").of(Sale.class).where(Sale::paid).select("sum(amount) as total");
 *
 * from("direct:all").process(totals.processor());
 * from("direct:each").split(body(), totals.strategy()).to("bean:prices").end();
 * }</pre>
 *
 * Called again, a method for keys, columns or sorts adds to the earlier ones, and one for a condition joins them with
 * {@code and}. Any other replaces its value.
 *
 * @param <T> the type of the input rows, as lambdas see them
 */
public final class Aggkit<T> extends DataOptions<T> {
    private static final String MESSAGE_ID_CODE = "messageId (Java)";

    private final Step step;

    private Aggkit(Step step) {
        this.step = step;
    }

    private static <T> Aggkit<T> start(Operation operation) {
        return new Aggkit<>(Step.of(Definition.of(operation)));
    }

    /** One row per key, with the columns and the type of the input. Without a key, the whole row is one. */
    public static <T> Aggkit<T> distinct(String... by) {
        return Aggkit.<T>start(Operation.DISTINCT).by(by);
    }

    /** One row per key, with its aggregates. Without a key, one total row. */
    public static <T> Aggkit<T> group(String... by) {
        return Aggkit.<T>start(Operation.GROUP).by(by);
    }

    /** One row per key, with a column for each value of {@link #on}. */
    public static <T> Aggkit<T> pivot(String... by) {
        return Aggkit.<T>start(Operation.PIVOT).by(by);
    }

    /** One row per cell, with the kept columns. */
    public static <T> Aggkit<T> unpivot(String... by) {
        return Aggkit.<T>start(Operation.UNPIVOT).by(by);
    }

    /** One row per run of neighbouring rows. A change of the key starts a new run. */
    public static <T> Aggkit<T> runs(String... by) {
        return Aggkit.<T>start(Operation.RUNS).by(by);
    }

    /** All rows as one list, or as lists of {@link #size} rows; with {@link #by}, for each key. */
    public static <T> Aggkit<T> list() {
        return start(Operation.LIST);
    }

    /** One row per row, with these columns, as in {@code "*", "qty * price as net"}. They may be window functions. */
    public static <T> Aggkit<T> map(String... select) {
        return Aggkit.<T>start(Operation.MAP).select(select);
    }

    /** Adds to each row the columns that the table of {@link #with} has for its key. */
    public static <T> Aggkit<T> lookup(String... on) {
        return Aggkit.<T>start(Operation.LOOKUP).on(on);
    }

    /** Copies several endpoints into one. The name is what its progress is stored under. */
    public static MergeBuilder merge(String name) {
        return new MergeBuilder(name);
    }

    /** Reads the text form, such as {@code group?by=region&select=sum(amount) as total}. */
    public static <T> Aggkit<T> parse(String text) {
        return new Aggkit<>(Step.of(Definition.parse(text)));
    }

    /** Names the type of the rows for the lambdas that follow. Rows are not converted. */
    public <R> Aggkit<R> of(Class<R> rowType) {
        return new Aggkit<>(step);
    }

    /** A step for {@code process}, which replaces a body of rows by the result. */
    public Processor processor() {
        return step.processor();
    }

    /** A strategy for {@code split}, {@code multicast}, {@code recipientList} and {@code aggregate}; of a look-up, for {@code enrich}. */
    public AggkitStrategy strategy() {
        return StepStrategy.define(new AggkitStrategy(), step);
    }

    /**
     * Defines a live aggregation in a context.
     *
     * @return its URI, {@code aggkit:<operation>:<name>}, for {@code to} and {@code from}
     */
    public String live(CamelContext context, String name) {
        return LiveNames.declare(context, name, step);
    }

    /**
     * Runs the operation without a route, on anything that can be a whole body.
     *
     * @return a list, unless {@link #outputType} or {@link #outputFormat} asks for another form
     */
    public Object apply(Object rows) {
        return step.compileWithoutCamel().process(new Body(rows, Envelope.NONE, null, null, null));
    }

    /** Runs the operation without a route, and maps each result row to a record or bean. */
    public <R> List<R> apply(Object rows, Class<R> outputClass) {
        List<?> result = (List<?>) outputClass(outputClass).outputType("List").apply(rows);
        return result.stream().map(outputClass::cast).toList();
    }

    /** Adds a computed column that any SQL expression can name. It hides a column of the same name. */
    public Aggkit<T> column(String name, RowValue<? super T> value) {
        return new Aggkit<>(value(value).apply(name));
    }

    public Aggkit<T> column(String name, Expression value) {
        return new Aggkit<>(step.withExpression(name, value));
    }

    /** Makes a row for each item of these lists, whose names then stand for the items. */
    public Aggkit<T> unnest(String... lists) {
        return append(Option.UNNEST, lists);
    }

    /** Names values for all other options, as in {@code "qty * price as net"}. */
    public Aggkit<T> let(String... definitions) {
        return append(Option.LET, definitions);
    }

    /** Keeps only the input rows for which the condition holds. */
    public Aggkit<T> where(String condition) {
        return and(Option.WHERE, condition);
    }

    public Aggkit<T> where(RowCondition<? super T> condition) {
        return and(Option.WHERE, function(row -> condition.holdsFor(unchecked(row))));
    }

    public Aggkit<T> where(Predicate condition) {
        return and(Option.WHERE, name -> step.withPredicate(name, condition));
    }

    /** Sorts the input before the operation, as in {@code "day", "price desc"}. */
    public Aggkit<T> sortInput(String... expressions) {
        return append(Option.SORT_INPUT, expressions);
    }

    /** Adds to the key. For {@code unpivot}, these are the columns to keep. */
    public Aggkit<T> by(String... expressions) {
        return append(Option.BY, expressions);
    }

    public Aggkit<T> by(String alias, RowValue<? super T> key) {
        return item(Option.BY, alias, UnaryOperator.identity(), value(key));
    }

    public Aggkit<T> by(String alias, Expression key) {
        return item(Option.BY, alias, UnaryOperator.identity(), name -> step.withExpression(name, key));
    }

    /** For {@code distinct}: merges the rows that share the value of any of these, also through other rows. */
    public Aggkit<T> byAny(String... expressions) {
        return append(Option.BY_ANY, expressions);
    }

    /** Keeps an open run for each value, and counts positions within it. */
    public Aggkit<T> partitionBy(String... expressions) {
        return append(Option.PARTITION_BY, expressions);
    }

    public Aggkit<T> partitionBy(String alias, RowValue<? super T> key) {
        return item(Option.PARTITION_BY, alias, UnaryOperator.identity(), value(key));
    }

    public Aggkit<T> partitionBy(String alias, Expression key) {
        return item(Option.PARTITION_BY, alias, UnaryOperator.identity(), name -> step.withExpression(name, key));
    }

    /** For {@code pivot}, the expression whose values become columns. For {@code lookup}, the keys. */
    public Aggkit<T> on(String... expressions) {
        return append(Option.ON, expressions);
    }

    public Aggkit<T> on(String alias, RowValue<? super T> key) {
        return item(Option.ON, alias, UnaryOperator.identity(), value(key));
    }

    public Aggkit<T> on(String alias, Expression key) {
        return item(Option.ON, alias, UnaryOperator.identity(), name -> step.withExpression(name, key));
    }

    /** Adds result columns, as in {@code "sum(amount) as total"}. */
    public Aggkit<T> select(String... expressions) {
        return append(Option.SELECT, expressions);
    }

    /** For {@code map}: adds a computed result column. */
    public Aggkit<T> select(String alias, RowValue<? super T> value) {
        return item(Option.SELECT, alias, UnaryOperator.identity(), value(value));
    }

    public Aggkit<T> select(String alias, Expression value) {
        return item(Option.SELECT, alias, UnaryOperator.identity(), name -> step.withExpression(name, value));
    }

    /** Adds a result column with an aggregate of one argument, as in {@code ("total", "sum", Sale::net)}. */
    public Aggkit<T> select(String alias, String aggregate, RowValue<? super T> argument) {
        return item(Option.SELECT, alias, column -> aggregate + "(" + column + ")", value(argument));
    }

    public Aggkit<T> select(String alias, String aggregate, Expression argument) {
        return item(
                Option.SELECT,
                alias,
                column -> aggregate + "(" + column + ")",
                name -> step.withExpression(name, argument));
    }

    /**
     * Adds a result column with a free aggregate. The seed is made from a group's first row; then the step takes every
     * row, that one too, in input order. The step may change the state and return it. Neither may give null.
     */
    public <S> Aggkit<T> fold(
            String alias, Function<? super T, ? extends S> seed, BiFunction<S, ? super T, ? extends S> step) {
        return addFold(alias, null, seed, step);
    }

    /** A fold whose state can be stored, since Jackson can write and read {@code stateType}. */
    public <S> Aggkit<T> fold(
            String alias,
            Class<S> stateType,
            Function<? super T, ? extends S> seed,
            BiFunction<S, ? super T, ? extends S> step) {
        return addFold(alias, stateType, seed, step);
    }

    /** For {@code distinct}: which row of a key to keep, {@code first} or {@code last}. */
    public Aggkit<T> keep(String firstOrLast) {
        return set(Option.KEEP, firstOrLast);
    }

    /** For {@code distinct}: takes missing values from the duplicates. */
    public Aggkit<T> fill(boolean fill) {
        return set(Option.FILL, fill);
    }

    /** For {@code group}: exactly these groups, in this order, empty ones too. */
    public Aggkit<T> keys(String... keys) {
        return set(Option.KEYS, CommaList.join(List.of(keys)));
    }

    /** For {@code pivot}: exactly these columns. For {@code unpivot}: the columns to turn into rows. */
    public Aggkit<T> columns(String... columns) {
        return set(Option.COLUMNS, CommaList.join(List.of(columns)));
    }

    /** Collects what {@link #keys} or {@link #columns} does not list. */
    public Aggkit<T> others(String label) {
        return set(Option.OTHERS, label);
    }

    /** For {@code pivot}: adds a last column and a last row of totals, with this label. */
    public Aggkit<T> totals(String label) {
        return set(Option.TOTALS, label);
    }

    /** For {@code lookup}: a file, a Camel resource or {@code variable:<name>}. Without it, the strategy is for {@code enrich}. */
    public Aggkit<T> with(String table) {
        return set(Option.WITH, table);
    }

    /** For {@code lookup}: how the other table is read, as in {@code sheet=Prices&headerLine=3}. */
    public Aggkit<T> withOptions(String options) {
        return set(Option.WITH_OPTIONS, options);
    }

    /** For {@code lookup}: {@code keep}, {@code drop} or {@code fail}, for a row whose key the other table lacks. */
    public Aggkit<T> unmatched(String action) {
        return set(Option.UNMATCHED, action);
    }

    /** For {@code unpivot}: the result column for a cell's name. */
    public Aggkit<T> nameColumn(String name) {
        return set(Option.NAME_COLUMN, name);
    }

    /** For {@code unpivot}: the result column for a cell's value. */
    public Aggkit<T> valueColumn(String name) {
        return set(Option.VALUE_COLUMN, name);
    }

    /** The most rows in one list or run. */
    public Aggkit<T> size(int rows) {
        return set(Option.SIZE, rows);
    }

    /** Starts a new run at a row for which the condition holds. */
    public Aggkit<T> startWhen(String condition) {
        return and(Option.START_WHEN, condition);
    }

    public Aggkit<T> startWhen(RowCondition<? super T> condition) {
        return and(Option.START_WHEN, function(row -> condition.holdsFor(unchecked(row))));
    }

    public Aggkit<T> startWhen(Predicate condition) {
        return and(Option.START_WHEN, name -> step.withPredicate(name, condition));
    }

    /** Ends the run after a row for which the condition holds. */
    public Aggkit<T> endWhen(String condition) {
        return and(Option.END_WHEN, condition);
    }

    public Aggkit<T> endWhen(RowCondition<? super T> condition) {
        return and(Option.END_WHEN, function(row -> condition.holdsFor(unchecked(row))));
    }

    public Aggkit<T> endWhen(Predicate condition) {
        return and(Option.END_WHEN, name -> step.withPredicate(name, condition));
    }

    /** Declares that the keys ascend, or descend, so that one group is held at a time. */
    public Aggkit<T> sorted(boolean sorted) {
        return set(Option.SORTED, sorted);
    }

    /** The SQL expression that gives a row's time, for {@link #window} and {@link #sessionGap}. */
    public Aggkit<T> eventTime(String expression) {
        return set(Option.EVENT_TIME, expression);
    }

    public Aggkit<T> eventTime(RowValue<? super T> time) {
        return only(Option.EVENT_TIME, value(time));
    }

    public Aggkit<T> eventTime(Expression time) {
        return only(Option.EVENT_TIME, name -> step.withExpression(name, time));
    }

    /** Groups each key's rows into windows of this length. Whole days follow {@link #timeZone}. */
    public Aggkit<T> window(Duration length) {
        return set(Option.WINDOW, length);
    }

    /** As in {@code 5m}, {@code 1w} or {@code 3mo}. */
    public Aggkit<T> window(String length) {
        return set(Option.WINDOW, length);
    }

    /** How often a window begins, so that windows overlap. */
    public Aggkit<T> slide(Duration step) {
        return set(Option.SLIDE, step);
    }

    /** A length, or {@code row}: each row then gives the window that ends with it. */
    public Aggkit<T> slide(String step) {
        return set(Option.SLIDE, step);
    }

    /** Groups each key's rows into sessions, in which they are at most this far apart. */
    public Aggkit<T> sessionGap(Duration gap) {
        return set(Option.SESSION_GAP, gap);
    }

    /** How long a live window waits for rows that are out of order, in event time. */
    public Aggkit<T> grace(Duration time) {
        return set(Option.GRACE, time);
    }

    /** An input that has been quiet for this long holds no live window open. */
    public Aggkit<T> idleTimeout(Duration time) {
        return set(Option.IDLE_TIMEOUT, time);
    }

    /** Rejects a row whose time is more than this ahead of the clock. */
    public Aggkit<T> maxAhead(Duration time) {
        return set(Option.MAX_AHEAD, time);
    }

    /** Keeps only the result rows for which the condition holds. */
    public Aggkit<T> having(String condition) {
        return and(Option.HAVING, condition);
    }

    public Aggkit<T> having(RowCondition<Map<String, @Nullable Object>> condition) {
        return and(Option.HAVING, function(row -> condition.holdsFor(unchecked(row))));
    }

    public Aggkit<T> having(Predicate condition) {
        return and(Option.HAVING, name -> step.withPredicate(name, condition));
    }

    /** For results that are not maps: {@code distinct} and {@code list} give rows of the input's type. */
    public <R> Aggkit<T> having(Class<R> resultType, RowCondition<? super R> condition) {
        return and(Option.HAVING, function(row -> condition.holdsFor(unchecked(row))));
    }

    /** Sorts the result, as in {@code "total desc", "region"}. */
    public Aggkit<T> orderBy(String... expressions) {
        return append(Option.ORDER_BY, expressions);
    }

    /** The most result rows to give. */
    public Aggkit<T> limit(int rows) {
        return set(Option.LIMIT, rows);
    }

    /** Closes a live group when it has this many rows. */
    public Aggkit<T> completionSize(int count) {
        return set(Option.COMPLETION_SIZE, count);
    }

    /** Closes a live group when this SQL condition holds for its select columns. */
    public Aggkit<T> completionPredicate(String condition) {
        return and(Option.COMPLETION_PREDICATE, condition);
    }

    public Aggkit<T> completionPredicate(RowCondition<Map<String, @Nullable Object>> condition) {
        return and(Option.COMPLETION_PREDICATE, function(row -> condition.holdsFor(unchecked(row))));
    }

    public Aggkit<T> completionPredicate(Predicate condition) {
        return and(Option.COMPLETION_PREDICATE, name -> step.withPredicate(name, condition));
    }

    /** Closes a live group before a row would take the bodies of its rows past this size. */
    public Aggkit<T> completionBytes(int bytes) {
        return set(Option.COMPLETION_BYTES, bytes);
    }

    /** Rejects a row whose key has had a live group close within this time. */
    public Aggkit<T> closedRetention(Duration time) {
        return set(Option.CLOSED_RETENTION, time);
    }

    /** With {@code change}, also sends an open group after each of its rows. */
    public Aggkit<T> emit(String when) {
        return set(Option.EMIT, when);
    }

    /** Also sends the open groups that have changed, at most this often. */
    public Aggkit<T> emit(Duration interval) {
        return set(Option.EMIT, interval);
    }

    /** Gives the result of a live group the headers of its {@code first} or its {@code last} message. */
    public Aggkit<T> keepHeaders(String firstOrLast) {
        return set(Option.KEEP_HEADERS, firstOrLast);
    }

    /** Closes a live group that has had no row for this long. */
    public Aggkit<T> completionTimeout(Duration time) {
        return set(Option.COMPLETION_TIMEOUT, time);
    }

    /** Closes a live group this long after its first row. */
    public Aggkit<T> maxAge(Duration time) {
        return set(Option.MAX_AGE, time);
    }

    /** Allows a live aggregation without completionTimeout or maxAge, whose last groups wait for a flush. */
    public Aggkit<T> completionManual(boolean manual) {
        return set(Option.COMPLETION_MANUAL, manual);
    }

    /** The SQL expression that identifies a row, in place of the natural identity of its message. */
    public Aggkit<T> messageId(String expression) {
        return set(Option.MESSAGE_ID, expression);
    }

    public Aggkit<T> messageId(RowValue<? super T> id) {
        return new Aggkit<T>(value(id).apply(MESSAGE_ID_CODE)).messageId(sqlName(MESSAGE_ID_CODE));
    }

    public Aggkit<T> messageId(Expression id) {
        return column(MESSAGE_ID_CODE, id).messageId(sqlName(MESSAGE_ID_CODE));
    }

    /** How long a live aggregation knows the identity of a row. */
    public Aggkit<T> idRetention(Duration time) {
        return set(Option.ID_RETENTION, time);
    }

    /** Where live groups are kept. With memory, a stop flushes them and a crash loses them. */
    public Aggkit<T> store(String durableOrMemory) {
        return set(Option.STORE, durableOrMemory);
    }

    /** {@code local} or {@code kafka}, with which all instances that have the name share the work. */
    public Aggkit<T> engine(String engine) {
        return set(Option.ENGINE, engine);
    }

    /** How many finished groups may wait for delivery before senders have to wait. */
    public Aggkit<T> maxWaiting(int count) {
        return set(Option.MAX_WAITING, count);
    }

    /** How long a sender or a flush waits while no group is delivered, before it fails. */
    public Aggkit<T> deliveryTimeout(Duration time) {
        return set(Option.DELIVERY_TIMEOUT, time);
    }

    /** In a strategy and live, reads the body of each message as many rows. */
    public Aggkit<T> batch(boolean batch) {
        return set(Option.BATCH, batch);
    }

    /** Maps each result row to a record or bean. */
    public Aggkit<T> outputClass(Class<?> type) {
        return new Aggkit<>(step.withOutputClass(type));
    }

    /** The text form. Java code shows in it as quoted columns. */
    @Override
    public String toString() {
        return step.definition().toString();
    }

    @Override
    Aggkit<T> set(Option option, Object value) {
        return new Aggkit<>(step.with(step.definition().with(option, value.toString())));
    }

    private Aggkit<T> append(Option option, String... expressions) {
        if (expressions.length == 0) {
            return this;
        }
        Stream<String> all = Stream.concat(Stream.ofNullable(step.definition().get(option)), Stream.of(expressions));
        return set(option, String.join(", ", all.map(Aggkit::ended).toList()));
    }

    /** A comment would swallow what is joined to it. */
    private static String ended(String sql) {
        return sql.contains("--") ? sql + "\n" : sql;
    }

    private Aggkit<T> and(Option option, String condition) {
        String earlier = step.definition().get(option);
        return set(option, earlier == null ? condition : "(" + ended(earlier) + ") and (" + ended(condition) + ")");
    }

    private Aggkit<T> and(Option option, Code code) {
        String name = nameForCode(option.toString());
        return new Aggkit<T>(code.apply(name)).and(option, sqlName(name));
    }

    private Aggkit<T> only(Option option, Code code) {
        String name = nameForCode(option.toString());
        return new Aggkit<T>(code.apply(name)).set(option, sqlName(name));
    }

    private Aggkit<T> item(Option option, String alias, UnaryOperator<String> around, Code code) {
        String name = nameForCode(alias);
        return new Aggkit<T>(code.apply(name)).append(option, around.apply(sqlName(name)) + " as " + sqlName(alias));
    }

    private <S> Aggkit<T> addFold(
            String alias,
            @Nullable Class<S> stateType,
            Function<? super T, ? extends S> seed,
            BiFunction<S, ? super T, ? extends S> next) {
        Fold fold = new Fold(
                row -> seed.apply(unchecked(row)),
                (state, row) -> next.apply(unchecked(state), unchecked(row)),
                stateType);
        return item(
                Option.SELECT,
                alias,
                UnaryOperator.identity(),
                name -> step.with(step.definition().withFold(name, fold)));
    }

    /** Java code that still needs its name, by which the SQL text will refer to it. */
    private interface Code {
        Step apply(String name);
    }

    private Code value(RowValue<? super T> value) {
        return function(row -> value.of(unchecked(row)));
    }

    private Code function(Function<@Nullable Object, @Nullable Object> code) {
        return name -> step.with(
                step.definition().withFunction(name, new JavaFunction((row, message) -> code.apply(row), false)));
    }

    /** The same on every start, since stored state is matched to its definition by the text. */
    private String nameForCode(String purpose) {
        Definition definition = step.definition();
        long earlier = Stream.of(definition.functions(), definition.folds(), step.camelFunctions())
                .flatMap(code -> code.keySet().stream())
                .filter(name -> !name.equals(MESSAGE_ID_CODE))
                .count();
        return purpose + " (Java " + (earlier + 1) + ")";
    }

    private static String sqlName(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A value of another type fails in the lambda, and the engine reports that with the row's number. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
    static <V> V unchecked(@Nullable Object row) {
        return (V) row;
    }
}
