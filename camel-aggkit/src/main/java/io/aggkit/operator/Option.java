package io.aggkit.operator;

import static io.aggkit.operator.Operation.DISTINCT;
import static io.aggkit.operator.Operation.GROUP;
import static io.aggkit.operator.Operation.LIST;
import static io.aggkit.operator.Operation.PIVOT;
import static io.aggkit.operator.Operation.RUNS;
import static io.aggkit.operator.Operation.UNPIVOT;

import io.aggkit.value.AggkitException;
import io.aggkit.value.Names;
import io.aggkit.value.Values;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every option of a definition, with the values that it takes and, unless it is for all, its operations. */
public enum Option {
    WHERE(Form.SQL),
    SORT_INPUT(Form.SQL),
    BY(Form.SQL, DISTINCT, GROUP, PIVOT, UNPIVOT, RUNS),
    PARTITION_BY(Form.SQL),
    ON(Form.SQL, PIVOT),
    SELECT(Form.SQL, DISTINCT, GROUP, PIVOT, RUNS),
    KEEP(Form.choice("first", "last"), DISTINCT),
    FILL(Form.FLAG, DISTINCT),
    KEYS(Form.TEXT, GROUP),
    COLUMNS(Form.TEXT, PIVOT, UNPIVOT),
    OTHERS(Form.TEXT, GROUP, PIVOT),
    NAME_COLUMN(Form.TEXT, UNPIVOT),
    VALUE_COLUMN(Form.TEXT, UNPIVOT),
    SIZE(Form.from(1), LIST, RUNS),
    START_WHEN(Form.SQL, RUNS),
    END_WHEN(Form.SQL, RUNS),
    SORTED(Form.FLAG, DISTINCT, GROUP, PIVOT),
    HAVING(Form.SQL),
    ORDER_BY(Form.SQL),
    LIMIT(Form.from(0)),

    BLANK_IS_MISSING(Form.FLAG),
    MISSING(Form.TEXT),
    DECIMAL_MARK(Form.choice(".", ",")),
    DATE_FORMAT(Form.TEXT),
    TIME_ZONE(Form.TEXT),

    COMPLETION_SIZE(Form.from(1)),
    COMPLETION_PREDICATE(Form.SQL),
    COMPLETION_TIMEOUT(Form.DURATION),
    MAX_AGE(Form.DURATION),
    COMPLETION_MANUAL(Form.FLAG),
    MESSAGE_ID(Form.SQL),
    ID_RETENTION(Form.DURATION),
    STORE(Form.choice("durable", "memory")),
    ENGINE(Form.choice("local", "kafka")),
    MAX_WAITING(Form.from(1)),
    DELIVERY_TIMEOUT(Form.DURATION),

    BATCH(Form.FLAG),
    FORMAT(Form.choice("csv", "tsv", "json", "jsonl", "lines")),
    CHARSET(Form.TEXT),
    DELIMITER(Form.TEXT),
    HEADER(Form.FLAG),
    HEADER_LINE(Form.from(1)),
    FOOTER_LINES(Form.from(0)),
    COMMENT(Form.TEXT),
    QUOTE(Form.TEXT),
    ESCAPE(Form.TEXT),
    PATH(Form.TEXT),
    OUTPUT_TYPE(Form.choice("List", "StreamList")),
    OUTPUT_CLASS(Form.TEXT),
    OUTPUT_FORMAT(Form.choice("csv", "json", "jsonl")),
    OUTPUT_DELIMITER(Form.TEXT),
    OUTPUT_DECIMAL_MARK(Form.choice(".", ",")),
    OUTPUT_HEADER(Form.FLAG),
    FORMULA_GUARD(Form.FLAG),

    MAX_CELL_SIZE(Form.from(1)),
    MAX_RECORD_SIZE(Form.from(1)),
    MAX_COLUMNS(Form.from(1)),
    MAX_PIVOT_COLUMNS(Form.from(1)),
    MAX_NESTING(Form.from(1)),
    MAX_DIGITS(Form.from(1)),
    MAX_GROUPS(Form.from(1));

    private final String key;
    private final Form form;
    private final Set<Operation> operations;

    Option(Form form, Operation... operations) {
        this.key = Pattern.compile("_(.)")
                .matcher(name().toLowerCase(Locale.ROOT))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
        this.form = form;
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

    /** Whether it is for live aggregation alone. */
    public boolean isLive() {
        return compareTo(COMPLETION_SIZE) >= 0 && compareTo(DELIVERY_TIMEOUT) <= 0;
    }

    /** Whether groups that were stored under another value of it mean something else. */
    boolean shapesState() {
        return compareTo(COMPLETION_PREDICATE) <= 0;
    }

    private boolean fits(Operation operation) {
        return operations.isEmpty() || operations.contains(operation);
    }

    /** The value in its standard spelling. */
    String check(String value, Operation operation) {
        if (!fits(operation)) {
            String owners =
                    operations.stream().sorted().map(Operation::toString).collect(Collectors.joining(", "));
            throw new AggkitException(operation + " has no option " + key + ". It belongs to " + owners);
        }
        String checked = form.standard.apply(value);
        if (checked == null) {
            throw new AggkitException("Option " + key + " takes " + form.description + ", not " + Values.quote(value));
        }
        return checked;
    }

    /** The option's name, as users write it. */
    @Override
    public String toString() {
        return key;
    }

    private record Form(String description, Function<String, @Nullable String> standard) {
        static final Form SQL = new Form("an expression", value -> value.isBlank() ? null : value.strip());
        static final Form TEXT = new Form("a text", value -> value.isEmpty() ? null : value);
        static final Form DURATION = new Form("a time such as 500ms, 30s, 1h30m or 7d", Durations::millis);
        static final Form FLAG = choice("true", "false");

        static Form choice(String... choices) {
            return new Form(
                    String.join(" or ", choices),
                    value -> Stream.of(choices)
                            .filter(value.strip()::equalsIgnoreCase)
                            .findAny()
                            .orElse(null));
        }

        static Form from(int least) {
            return new Form("a whole number from " + least + " to " + Integer.MAX_VALUE, value -> {
                long number = value.strip().matches("[0-9]{1,10}") ? Long.parseLong(value.strip()) : -1;
                return number >= least && number <= Integer.MAX_VALUE ? Long.toString(number) : null;
            });
        }
    }
}
