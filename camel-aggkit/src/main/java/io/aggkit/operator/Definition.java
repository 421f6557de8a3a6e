package io.aggkit.operator;

import io.aggkit.aggregate.Fold;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Conventions;
import io.aggkit.value.Dates;
import io.aggkit.value.Limits;
import io.aggkit.value.Values;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operation and its options, as a URI, YAML and the builder all make it. It is immutable. Each value is checked
 * as it is set; {@link Plan#of} checks the expressions and how the options combine.
 *
 * @param functions Java code that expressions name like columns
 * @param folds free aggregates that {@code select} names like columns
 */
public record Definition(
        Operation operation, Map<Option, String> options, Map<String, RowFunction> functions, Map<String, Fold> folds) {

    private static final Pattern OPTION =
            Pattern.compile("\\G&*+([^&=]*+)(?:=(?:RAW\\((.*?)\\)|RAW\\{(.*?)}|([^&]*+)))?(?:&++|\\z)", Pattern.DOTALL);

    public static Definition of(Operation operation) {
        return new Definition(operation, Map.of(), Map.of(), Map.of());
    }

    /** Reads {@code operation?option=value&...}. Values are taken as typed; one with an ampersand goes in {@code RAW(...)}. */
    public static Definition parse(String text) {
        int query = text.indexOf('?');
        Definition definition = of(Operation.named((query < 0 ? text : text.substring(0, query)).strip()));
        Matcher pair = OPTION.matcher(query < 0 ? "" : text.substring(query + 1));
        while (pair.find()) {
            String key = pair.group(1).strip();
            Optional<String> value =
                    Stream.of(2, 3, 4).map(pair::group).filter(Objects::nonNull).findFirst();
            if (key.isEmpty() && value.isEmpty()) {
                continue;
            }
            if (value.isEmpty()) {
                throw new AggkitException(
                        Values.quote(key) + " is not option=value. A value that holds & goes in RAW(...)");
            }
            Option option = Option.named(key, definition.operation);
            if (definition.has(option)) {
                throw new AggkitException("Option " + option + " is given twice");
            }
            definition = definition.with(option, value.get());
        }
        return definition;
    }

    /** Sets an option, in place of any earlier value. */
    public Definition with(Option option, String value) {
        Map<Option, String> changed = new EnumMap<>(Option.class);
        changed.putAll(options);
        changed.put(option, option.check(value, operation));
        return new Definition(operation, Collections.unmodifiableMap(changed), functions, folds);
    }

    public Definition withFunction(String name, RowFunction function) {
        return new Definition(operation, options, plus(functions, name, function), folds);
    }

    public Definition withFold(String name, Fold fold) {
        return new Definition(operation, options, functions, plus(folds, name, fold));
    }

    private static <V> Map<String, V> plus(Map<String, V> map, String name, V value) {
        Map<String, V> more = new HashMap<>(map);
        more.put(name, value);
        return Map.copyOf(more);
    }

    public boolean has(Option option) {
        return options.containsKey(option);
    }

    public @Nullable String get(Option option) {
        return options.get(option);
    }

    public String text(Option option, String otherwise) {
        return options.getOrDefault(option, otherwise);
    }

    public boolean flag(Option option, boolean otherwise) {
        return has(option) ? Boolean.parseBoolean(get(option)) : otherwise;
    }

    public int number(Option option, int otherwise) {
        return has(option) ? Integer.parseInt(text(option, "")) : otherwise;
    }

    public long millis(Option option, long otherwise) {
        return has(option) ? Long.parseLong(text(option, "")) : otherwise;
    }

    /** The entries of a comma list. One that holds a comma or outer spaces is quoted as in SQL. */
    public List<String> list(Option option) {
        return has(option) ? CommaList.split(option, text(option, "")) : List.of();
    }

    public Conventions conventions() {
        Limits usual = Limits.DEFAULT;
        return new Conventions(
                flag(Option.BLANK_IS_MISSING, true),
                Set.copyOf(list(Option.MISSING)),
                has(Option.DECIMAL_MARK) ? text(Option.DECIMAL_MARK, "").charAt(0) : Conventions.UNDECLARED,
                Dates.of(get(Option.DATE_FORMAT)).inZone(get(Option.TIME_ZONE)),
                new Limits(
                        number(Option.MAX_CELL_SIZE, usual.maxCellSize()),
                        number(Option.MAX_RECORD_SIZE, usual.maxRecordSize()),
                        number(Option.MAX_COLUMNS, usual.maxColumns()),
                        number(Option.MAX_PIVOT_COLUMNS, usual.maxPivotColumns()),
                        number(Option.MAX_NESTING, usual.maxNesting()),
                        number(Option.MAX_DIGITS, usual.maxDigits()),
                        number(Option.MAX_GROUPS, usual.maxGroups())));
    }

    /** The part of the text form that stored groups depend on. Times, limits and formats can change under them. */
    public String stateText() {
        Map<Option, String> shaping = new EnumMap<>(Option.class);
        options.forEach((option, value) -> {
            if (option.shapesState()) {
                shaping.put(option, value);
            }
        });
        return new Definition(operation, shaping, functions, folds).toString();
    }

    /** The text form, with the options in a fixed order. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner("&", operation + "?", "").setEmptyValue(operation.toString());
        options.forEach((option, value) -> {
            boolean raw = value.contains("&") || value.startsWith("RAW");
            text.add(
                    option + "=" + (!raw ? value : value.contains(")&") ? "RAW{" + value + "}" : "RAW(" + value + ")"));
        });
        return text.toString();
    }
}
