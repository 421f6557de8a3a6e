package io.aggkit.internal.option;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Values;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values that an option takes.
 *
 * @param standard gives a value's standard spelling, or null if it is none of them
 */
public record OptionType(
        Class<?> javaType, List<String> choices, String description, Function<String, @Nullable String> standard) {
    static final OptionType SQL = text("an expression", value -> value.isBlank() ? null : value.strip());
    static final OptionType TEXT = text("a text", value -> value.isEmpty() ? null : value);
    static final OptionType DURATION = text("a time such as 500ms, 30s, 1h30m or 7d", Durations::millis);
    static final OptionType SPAN = text("a length such as 30s, 5m, 1h, 1d, 1w or 1mo", Spans::standard);
    static final OptionType DURATION_OR_NONE = text(
            "a time such as 0, 500ms, 30s or 1h30m",
            value -> value.strip().matches("(?i)0+(ms|[smhd])?|PT0S") ? "0" : Durations.millis(value));
    static final OptionType FLAG =
            new OptionType(Boolean.class, List.of(), "true or false", choice("true", "false").standard);

    private static OptionType text(String description, Function<String, @Nullable String> standard) {
        return new OptionType(String.class, List.of(), description, standard);
    }

    /** The same, or else this word. */
    OptionType or(String word) {
        return text(
                word + ", or " + description,
                value -> value.strip().equalsIgnoreCase(word) ? word : standard.apply(value));
    }

    static OptionType choice(String... choices) {
        return new OptionType(
                String.class,
                List.of(choices),
                String.join(" or ", choices),
                value -> Stream.of(choices)
                        .filter(value.strip()::equalsIgnoreCase)
                        .findAny()
                        .orElse(null));
    }

    public static OptionType atLeast(int least) {
        return new OptionType(
                Integer.class, List.of(), "a whole number from " + least + " to " + Integer.MAX_VALUE, value -> {
                    long number = value.strip().matches("[0-9]{1,10}") ? Long.parseLong(value.strip()) : -1;
                    return number >= least && number <= Integer.MAX_VALUE ? Long.toString(number) : null;
                });
    }

    /** The value in its standard spelling. */
    public String check(String option, String value) {
        String checked = standard.apply(value);
        if (checked == null) {
            throw new AggkitException("Option " + option + " takes " + description + ", not " + Values.quote(value));
        }
        return checked;
    }
}
