package io.aggkit.internal.option;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Fold;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Values;
import java.time.Duration;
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
        Operation operation,
        Map<Option, String> options,
        Map<String, JavaFunction> functions,
        Map<String, Fold> folds) {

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

    public Definition withFunction(String name, JavaFunction function) {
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

    /** The value of an option that is set, or has a default. */
    public String text(Option option) {
        String value = options.get(option);
        return value != null ? value : option.standardUsual();
    }

    public boolean is(Option option, String value) {
        return value.equals(options.getOrDefault(option, Objects.toString(option.usual(), "")));
    }

    public boolean flag(Option option) {
        return is(option, "true");
    }

    public int number(Option option) {
        return Integer.parseInt(text(option));
    }

    /** A number or a time in milliseconds, for an option without a default. */
    public long number(Option option, long otherwise) {
        return has(option) ? Long.parseLong(text(option)) : otherwise;
    }

    public Duration duration(Option option) {
        return Duration.ofMillis(Long.parseLong(text(option)));
    }

    /** The entries of a comma list. One that holds a comma or outer spaces is quoted as in SQL. */
    public List<String> list(Option option) {
        return has(option) ? CommaList.split(option, text(option)) : List.of();
    }

    /** @throws AggkitException if the option is in use together with one of the others */
    public void refuse(Option option, String why, Option... others) {
        for (Option other : others) {
            if (has(option) && has(other) && !is(other, "false")) {
                throw new AggkitException("Options " + option + " and " + other + " do not combine: " + why);
            }
        }
    }

    public Conventions conventions() {

        return new Conventions(
                flag(Option.BLANK_IS_MISSING),
                Set.copyOf(list(Option.MISSING)),
                has(Option.DECIMAL_MARK) ? text(Option.DECIMAL_MARK).charAt(0) : Conventions.UNDECLARED,
                Dates.of(get(Option.DATE_FORMAT)).inZone(get(Option.TIME_ZONE)),
                new Limits(
                        number(Option.MAX_CELL_SIZE),
                        number(Option.MAX_RECORD_SIZE),
                        number(Option.MAX_COLUMNS),
                        number(Option.MAX_PIVOT_COLUMNS),
                        number(Option.MAX_NESTING),
                        number(Option.MAX_DIGITS),
                        number(Option.MAX_GROUPS)));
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
