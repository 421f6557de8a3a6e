package io.aggkit.internal.option;

import static io.aggkit.internal.option.Operation.DISTINCT;
import static io.aggkit.internal.option.Operation.GROUP;
import static io.aggkit.internal.option.Operation.LIST;
import static io.aggkit.internal.option.Operation.LOOKUP;
import static io.aggkit.internal.option.Operation.MAP;
import static io.aggkit.internal.option.Operation.PIVOT;
import static io.aggkit.internal.option.Operation.RUNS;
import static io.aggkit.internal.option.Operation.UNPIVOT;
import static io.aggkit.internal.option.Option.Effect.FREE;
import static io.aggkit.internal.option.Option.Effect.SHAPES_STATE;
import static io.aggkit.internal.option.OptionType.DURATION;
import static io.aggkit.internal.option.OptionType.DURATION_OR_NONE;
import static io.aggkit.internal.option.OptionType.FLAG;
import static io.aggkit.internal.option.OptionType.SPAN;
import static io.aggkit.internal.option.OptionType.SQL;
import static io.aggkit.internal.option.OptionType.TEXT;
import static io.aggkit.internal.option.OptionType.atLeast;
import static io.aggkit.internal.option.OptionType.choice;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table of options: topic, type, default, effect on stored state and, unless it is for all, operations. Camel's
 * catalog and the manual are made from it, with each comment as the description. A stored definition lists its options
 * in this order, so those that shape state keep their order among themselves.
 */
public enum Option {
    /** Makes a row for each item of these lists, as in: lines. That name then stands for the item. A row without items stays. */
    UNNEST(Topic.OPERATION, SQL, null, SHAPES_STATE),
    /** Names values for all other options, as in: qty * price as net. */
    LET(Topic.OPERATION, SQL, null, SHAPES_STATE),
    /** Keeps only the input rows for which this SQL condition holds. */
    WHERE(Topic.OPERATION, SQL, null, SHAPES_STATE),
    /** Sorts the input before the operation, as in: day, price desc. The sort is stable and puts missing values last. */
    SORT_INPUT(Topic.OPERATION, SQL, null, SHAPES_STATE),
    /** The key: SQL expressions, separated by commas, each with an optional alias. For group and pivot, a last rollup(a, b) adds subtotals. For unpivot, the columns to keep; for list, a list per key. */
    BY(Topic.OPERATION, SQL, null, SHAPES_STATE, DISTINCT, GROUP, PIVOT, UNPIVOT, LIST, RUNS),
    /** For distinct, merges the rows that share the value of any of these expressions, also through other rows. */
    BY_ANY(Topic.OPERATION, SQL, null, SHAPES_STATE, DISTINCT),
    /** Keeps an open run for each value of these expressions, and counts row_number, lag and ntile within it. */
    PARTITION_BY(Topic.OPERATION, SQL, null, SHAPES_STATE),
    /** For pivot, the expression whose values become columns. For lookup, the keys, as in: sku, or sku = code where the other table names it so. */
    ON(Topic.OPERATION, SQL, null, SHAPES_STATE, PIVOT, LOOKUP),
    /** For lookup, the other table: a file, a Camel resource such as classpath:products.csv, or variable:name. */
    WITH(Topic.OPERATION, TEXT, null, FREE, LOOKUP),
    /** For lookup, the input options by which the other table is read, as in: sheet=Prices. */
    WITH_OPTIONS(Topic.OPERATION, TEXT, null, FREE, LOOKUP),
    /** For lookup, what becomes of a row whose key the other table does not have. */
    UNMATCHED(Topic.OPERATION, choice("keep", "drop", "fail"), "keep", SHAPES_STATE, LOOKUP),
    /** The result columns, as in: sum(amount) as total. For distinct, they override or add single columns; for lookup, they are what is taken of the other table. */
    SELECT(Topic.OPERATION, SQL, null, SHAPES_STATE, DISTINCT, GROUP, PIVOT, RUNS, MAP, LOOKUP),
    /** For distinct, which row of a key to keep. */
    KEEP(Topic.OPERATION, choice("first", "last"), "first", SHAPES_STATE, DISTINCT),
    /** For distinct, gives each column the first value among the duplicates that is not missing; with keep=last, the last. */
    FILL(Topic.OPERATION, FLAG, false, SHAPES_STATE, DISTINCT),
    /** For group, exactly the groups to give, in this order, empty ones too. Another key is an error unless others is set. */
    KEYS(Topic.OPERATION, TEXT, null, SHAPES_STATE, GROUP),
    /**
     * For pivot, exactly the columns to give, in this order. For unpivot, the columns to turn into rows; by default all that
     * are not kept.
     */
    COLUMNS(Topic.OPERATION, TEXT, null, SHAPES_STATE, PIVOT, UNPIVOT),
    /** The label of the group or column that collects what keys or columns does not list. */
    OTHERS(Topic.OPERATION, TEXT, null, SHAPES_STATE, GROUP, PIVOT),
    /** For pivot, the label of a last column and a last row of totals. */
    TOTALS(Topic.OPERATION, TEXT, null, SHAPES_STATE, PIVOT),
    /** For unpivot, the result column that holds the name of a cell. */
    NAME_COLUMN(Topic.OPERATION, TEXT, "name", SHAPES_STATE, UNPIVOT),
    /** For unpivot, the result column that holds the value of a cell. */
    VALUE_COLUMN(Topic.OPERATION, TEXT, "value", SHAPES_STATE, UNPIVOT),
    /** For list and runs, the most rows in one list or run. */
    SIZE(Topic.OPERATION, atLeast(1), null, SHAPES_STATE, LIST, RUNS),
    /** For runs, starts a new run at a row for which this SQL condition holds. */
    START_WHEN(Topic.OPERATION, SQL, null, SHAPES_STATE, RUNS),
    /** For runs, ends the run after a row for which this SQL condition holds. */
    END_WHEN(Topic.OPERATION, SQL, null, SHAPES_STATE, RUNS),
    /** Declares that the keys ascend, or descend, throughout, so that one group is held at a time. A key out of order is an error. */
    SORTED(Topic.OPERATION, FLAG, false, SHAPES_STATE, DISTINCT, GROUP, PIVOT),
    /** Keeps only the result rows for which this SQL condition holds. */
    HAVING(Topic.OPERATION, SQL, null, SHAPES_STATE),
    /** Sorts the result, as in: total desc, region. Without it, results come in the order in which their first row arrived. */
    ORDER_BY(Topic.OPERATION, SQL, null, SHAPES_STATE),
    /** The most result rows to give. */
    LIMIT(Topic.OPERATION, atLeast(0), null, SHAPES_STATE),
    /** The SQL expression that gives a row's time, for window and sessionGap. */
    EVENT_TIME(Topic.WINDOW, SQL, null, SHAPES_STATE, DISTINCT, GROUP, PIVOT),

    /** Groups each key's rows into windows of this length, as in: 30s, 5m, 1d, 1w or 1mo. Days, weeks and months follow timeZone. */
    WINDOW(Topic.WINDOW, SPAN, null, SHAPES_STATE, DISTINCT, GROUP, PIVOT),

    /** How often a window begins, so that windows overlap. With row, each row gives the window that ends with it. */
    SLIDE(Topic.WINDOW, SPAN.or("row"), null, SHAPES_STATE, DISTINCT, GROUP, PIVOT),

    /** Groups each key's rows into sessions, in which they are at most this far apart. */
    SESSION_GAP(Topic.WINDOW, DURATION, null, SHAPES_STATE, DISTINCT, GROUP, PIVOT),

    /** How long a live window waits for rows that are out of order, in event time. A whole body has no late rows. */
    GRACE(Topic.WINDOW, DURATION_OR_NONE, null, FREE, DISTINCT, GROUP, PIVOT),

    /** Whether blank text counts as a missing value. */
    BLANK_IS_MISSING(Topic.VALUES, FLAG, true, SHAPES_STATE),
    /** Texts that stand for a missing value, separated by commas, as in: NA,n/a. */
    MISSING(Topic.VALUES, TEXT, null, SHAPES_STATE),
    /** The decimal mark of numbers in text: a point or a comma. The other mark then separates thousands. */
    DECIMAL_MARK(Topic.VALUES, choice(".", ","), null, SHAPES_STATE),
    /** The pattern of dates in text whose order of day and month is not evident, as in: dd/MM/yyyy. */
    DATE_FORMAT(Topic.VALUES, TEXT, null, SHAPES_STATE),
    /** The zone of date functions, of periods and of times without an offset, such as Europe/Berlin. */
    TIME_ZONE(Topic.VALUES, TEXT, "UTC", SHAPES_STATE),
    /** Closes a live group when it has this many rows. */
    COMPLETION_SIZE(Topic.LIVE, atLeast(1), null, SHAPES_STATE),
    /** Closes a live group when this SQL condition holds for its select columns. */
    COMPLETION_PREDICATE(Topic.LIVE, SQL, null, SHAPES_STATE),
    /** Closes a live group before a row would take the bodies of its rows past this many bytes. */
    COMPLETION_BYTES(Topic.LIVE, atLeast(1), null, SHAPES_STATE),

    /** Closes a live group that has had no row for this long, as in: 500ms, 30s, 1h30m or 7d. */
    COMPLETION_TIMEOUT(Topic.LIVE, DURATION, null, FREE),
    /** Closes a live group this long after its first row. */
    MAX_AGE(Topic.LIVE, DURATION, null, FREE),
    /** Allows a live aggregation without completionTimeout or maxAge, whose last groups wait for a flush. */
    COMPLETION_MANUAL(Topic.LIVE, FLAG, false, FREE),
    /** Rejects a row whose key has had a live group close within this time. */
    CLOSED_RETENTION(Topic.LIVE, DURATION, null, FREE, DISTINCT, GROUP, PIVOT, LIST),

    /** Also sends live groups that are open: with change after each row, and with a time those that have changed, at most that often. */
    EMIT(Topic.LIVE, DURATION.or("change"), null, SHAPES_STATE, DISTINCT, GROUP, PIVOT, LIST, RUNS),

    /** Gives the result of a live group the headers of its first or its last message. */
    KEEP_HEADERS(Topic.LIVE, choice("first", "last"), null, SHAPES_STATE),

    /** An input that has been quiet for this long holds no live window open. */
    IDLE_TIMEOUT(Topic.LIVE, DURATION, "1m", FREE, DISTINCT, GROUP, PIVOT),

    /** Rejects a row whose eventTime is more than this ahead of the clock. */
    MAX_AHEAD(Topic.LIVE, DURATION_OR_NONE, "1h", FREE, DISTINCT, GROUP, PIVOT),

    /** The SQL expression that identifies a row, in place of the natural identity of its message. */
    MESSAGE_ID(Topic.LIVE, SQL, null, FREE),
    /** How long a live aggregation knows the identity of a row. */
    ID_RETENTION(Topic.LIVE, DURATION, "7d", FREE),
    /** Where live groups are kept. With memory, a stop flushes them and a crash loses them. */
    STORE(Topic.LIVE, choice("durable", "memory"), "durable", FREE),
    /** Where live groups are worked out. With kafka, all instances that have the name share the work. */
    ENGINE(Topic.LIVE, choice("local", "kafka"), "local", FREE),
    /** How many finished groups may wait for delivery before senders have to wait. */
    MAX_WAITING(Topic.LIVE, atLeast(1), 1000, FREE),
    /** How long a sender or a flush waits while no group is delivered, before it fails. */
    DELIVERY_TIMEOUT(Topic.LIVE, DURATION, "60s", FREE),
    /** In a strategy, reads the body of each message as many rows, not as one. */
    BATCH(Topic.INPUT, FLAG, false, FREE),
    /** The format of a file, stream or text. By default it follows from the file name, then from the Content-Type header. */
    FORMAT(Topic.INPUT, choice("csv", "tsv", "json", "jsonl", "lines", "xlsx", "xml"), null, FREE),
    /** The character set of the input, unless a byte-order mark says otherwise. It overrides the charset of the exchange. */
    CHARSET(Topic.INPUT, TEXT, "UTF-8", FREE),
    /** What separates the cells of CSV. By default it is the one of comma, semicolon, tab and bar that the header uses. */
    DELIMITER(Topic.INPUT, TEXT, null, FREE),
    /** Whether CSV or a sheet has a header. Without one, the columns are c1, c2 and so on. */
    HEADER(Topic.INPUT, FLAG, true, FREE),
    /** The line of CSV, or the row of a sheet, that is the header, from 1. All above it is skipped. */
    HEADER_LINE(Topic.INPUT, atLeast(1), null, FREE),
    /** How many of the last lines that are not empty are dropped. With 0, a last line of totals is a row. */
    FOOTER_LINES(Topic.INPUT, atLeast(0), null, FREE),
    /** The mark with which the comment lines of CSV begin, or none. */
    COMMENT(Topic.INPUT, TEXT, null, FREE),
    /** The mark around the cells of CSV, or none. */
    QUOTE(Topic.INPUT, TEXT, "\"", FREE),
    /** The mark that makes the next one plain text in CSV, such as a backslash. */
    ESCAPE(Topic.INPUT, TEXT, null, FREE),
    /** The array within JSON that holds the rows, such as data.items; or the elements of XML that are the rows, such as orders.order. */
    PATH(Topic.INPUT, TEXT, null, FREE),
    /** The sheet of a workbook, by its name or its number from 1. It is needed if several sheets have data. */
    SHEET(Topic.INPUT, TEXT, null, FREE),
    /** The endpoint that gets each bad row, with its file, line and reason, so that the step goes on. Without it, a bad row fails the step. */
    REJECTS_TO(Topic.INPUT, TEXT, null, FREE),
    /** Whether the result is a list, or an iterator that reads the input as it is asked for rows. */
    OUTPUT_TYPE(Topic.OUTPUT, choice("List", "StreamList"), "List", FREE),
    /** The full name of a record or bean class to which each result row is mapped. */
    OUTPUT_CLASS(Topic.OUTPUT, TEXT, null, FREE),
    /** Gives the result as text in this format; with xlsx, as the bytes of a workbook. */
    OUTPUT_FORMAT(Topic.OUTPUT, choice("csv", "json", "jsonl", "xlsx"), null, FREE),
    /** What separates the cells of CSV output. By default it is delimiter, or else a comma. */
    OUTPUT_DELIMITER(Topic.OUTPUT, TEXT, null, FREE),
    /** The decimal mark of numbers in CSV output. By default it is decimalMark, unless the output's delimiter is a comma. */
    OUTPUT_DECIMAL_MARK(Topic.OUTPUT, choice(".", ","), null, FREE),
    /** Whether CSV or xlsx output has a header. */
    OUTPUT_HEADER(Topic.OUTPUT, FLAG, true, FREE),
    /** Whether text in CSV output that a spreadsheet would run as a formula is marked as text. */
    FORMULA_GUARD(Topic.OUTPUT, FLAG, true, FREE),
    /** The most bytes in one cell of a file. */
    MAX_CELL_SIZE(Topic.LIMITS, atLeast(1), Limits.DEFAULT.maxCellSize(), FREE),
    /** The most bytes in one record of a file. */
    MAX_RECORD_SIZE(Topic.LIMITS, atLeast(1), Limits.DEFAULT.maxRecordSize(), FREE),
    /** The most bytes that a workbook may unpack to. By default it is 100 times the size of its file, from 64 MiB to 2 GiB. */
    MAX_WORKBOOK_SIZE(Topic.LIMITS, atLeast(1), null, FREE),
    /** The most columns in one row. */
    MAX_COLUMNS(Topic.LIMITS, atLeast(1), Limits.DEFAULT.maxColumns(), FREE),
    /** The most columns that a pivot may make. */
    MAX_PIVOT_COLUMNS(Topic.LIMITS, atLeast(1), Limits.DEFAULT.maxPivotColumns(), FREE),
    /** The deepest nesting of a value or an expression. */
    MAX_NESTING(Topic.LIMITS, atLeast(1), Limits.DEFAULT.maxNesting(), FREE),
    /** The most digits in one number. */
    MAX_DIGITS(Topic.LIMITS, atLeast(1), Limits.DEFAULT.maxDigits(), FREE),
    /** The most groups that may be open at one time. */
    MAX_GROUPS(Topic.LIMITS, atLeast(1), Limits.DEFAULT.maxGroups(), FREE);

    /** Each has its configuration class, and its label in the catalog. */
    public enum Topic {
        OPERATION,
        WINDOW,
        VALUES,
        INPUT,
        OUTPUT,
        LIMITS,
        LIVE
    }

    /** Whether groups that were stored under another value of an option mean something else. */
    enum Effect {
        SHAPES_STATE,
        FREE
    }

    private final String key;
    private final Topic topic;
    private final OptionType type;
    private final @Nullable String usual;
    private final @Nullable String standardUsual;
    private final Effect effect;
    private final Set<Operation> operations;

    Option(Topic topic, OptionType type, @Nullable Object usual, Effect effect, Operation... operations) {
        StringBuilder camelCase = new StringBuilder();
        for (String word : name().split("_", -1)) {
            int capitals = camelCase.isEmpty() ? 0 : 1;
            camelCase.append(word, 0, capitals).append(word.substring(capitals).toLowerCase(Locale.ROOT));
        }
        this.key = camelCase.toString();
        this.topic = topic;
        this.type = type;
        this.usual = usual == null ? null : usual.toString();
        this.standardUsual = this.usual == null ? null : type.check(key, this.usual);
        this.effect = effect;
        this.operations = Set.of(operations);
    }

    public static Option named(String key, Operation operation) {
        for (Option option : values()) {
            if (option.key.equals(key)) {
                return option;
            }
        }
        List<String> keys = Stream.of(values())
                .filter(option -> option.fits(operation))
                .map(Option::toString)
                .toList();
        String advice = key.matches("\\w*") ? Names.suggestion(key, keys) : " A value that holds & goes in RAW(...)";
        throw new AggkitException(operation + " has no option " + Values.quote(key) + "." + advice);
    }

    public Topic topic() {
        return topic;
    }

    OptionType type() {
        return type;
    }

    /** The default as users write it, or null if there is none. */
    public @Nullable String usual() {
        return usual;
    }

    /** The default in its standard spelling, for an option that has one. */
    String standardUsual() {
        return Objects.requireNonNull(standardUsual);
    }

    boolean shapesState() {
        return effect == SHAPES_STATE;
    }

    boolean fits(Operation operation) {
        return operations.isEmpty() || operations.contains(operation);
    }

    /** The value in its standard spelling. */
    String check(String value, Operation operation) {
        if (!fits(operation)) {
            String owners =
                    operations.stream().sorted().map(Operation::toString).collect(Collectors.joining(", "));
            throw new AggkitException(operation + " has no option " + key + ". It belongs to " + owners);
        }
        return type.check(key, value);
    }

    /** The option's name, as users write it. */
    @Override
    public String toString() {
        return key;
    }
}
