package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Micros;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A length of time. Months are kept apart, since they differ in length. */
public record Interval(long months, long micros) {
    public static final String USES =
            "An interval can be added to a date, taken from one, compared with a difference such as closed - opened, or be the width in time_bucket";

    /** As in DuckDB: a Monday, so that weeks start on one, in the first month of a year. */
    public static final LocalDateTime ORIGIN = LocalDateTime.of(2000, 1, 3, 0, 0);

    private static final Pattern PART = Pattern.compile("\\s*+([-+]?\\d{1,18})\\s*+([a-zA-Z]++)\\s*+");
    private static final Map<String, Interval> UNITS = Map.of(
            "year", new Interval(12, 0),
            "quarter", new Interval(3, 0),
            "month", new Interval(1, 0),
            "week", new Interval(0, 7 * Micros.PER_DAY),
            "day", new Interval(0, Micros.PER_DAY),
            "hour", new Interval(0, 3600 * Micros.PER_SECOND),
            "minute", new Interval(0, 60 * Micros.PER_SECOND),
            "second", new Interval(0, Micros.PER_SECOND),
            "millisecond", new Interval(0, 1000),
            "microsecond", new Interval(0, 1));
    private static final Map<String, String> SHORT_UNITS = Map.of(
            "y",
            "year",
            "mo",
            "month",
            "w",
            "week",
            "d",
            "day",
            "h",
            "hour",
            "m",
            "minute",
            "min",
            "minute",
            "s",
            "second",
            "sec",
            "second",
            "ms",
            "millisecond");

    /** The interval, if the expression is such a literal. */
    public static @Nullable Interval of(Expr expr) {
        return expr.constant().orElse(null) instanceof Interval interval ? interval : null;
    }

    /** Reads {@code 1 hour 30 minutes}. */
    public static Interval parse(String text) {
        long months = 0;
        long micros = 0;
        Matcher part = PART.matcher(text);
        try {
            do {
                if (!part.lookingAt()) {
                    throw new AggkitException(Values.quote(text)
                            + " is not an interval. Write whole numbers with units, like '5 minutes'");
                }
                long count = Long.parseLong(part.group(1));
                Interval unit = unit(part.group(2));
                months = Math.addExact(months, Math.multiplyExact(count, unit.months));
                micros = Math.addExact(micros, Math.multiplyExact(count, unit.micros));
            } while (part.region(part.end(), text.length()).regionStart() < text.length());
        } catch (ArithmeticException e) {
            throw new AggkitException("The interval " + Values.quote(text) + " is too long", e);
        }
        return new Interval(months, micros);
    }

    public static boolean isUnit(String word) {
        return UNITS.containsKey(unitName(word));
    }

    static Interval unit(String word) {
        Interval unit = UNITS.get(unitName(word));
        if (unit == null) {
            throw new AggkitException("There is no unit of time " + Values.quote(word) + "."
                    + Names.suggestion(word, new TreeSet<>(UNITS.keySet())));
        }
        return unit;
    }

    private static String unitName(String word) {
        String lower = word.toLowerCase(Locale.ROOT);
        String singular = lower.length() > 2 && lower.endsWith("s") ? lower.substring(0, lower.length() - 1) : lower;
        return SHORT_UNITS.getOrDefault(singular, singular);
    }

    public boolean isWholeDays() {
        return micros % Micros.PER_DAY == 0;
    }

    /** The number of the bucket of this width that holds a time. The width is months or less, not both. */
    long bucketOf(LocalDateTime time) {
        if (months != 0) {
            return Math.floorDiv((time.getYear() - ORIGIN.getYear()) * 12L + time.getMonthValue() - 1, months);
        }
        long seconds = time.toEpochSecond(ZoneOffset.UTC) - ORIGIN.toEpochSecond(ZoneOffset.UTC);
        return Math.floorDiv(
                Math.addExact(Math.multiplyExact(seconds, Micros.PER_SECOND), time.get(ChronoField.MICRO_OF_SECOND)),
                micros);
    }

    LocalDateTime startOf(long bucket) {
        return months != 0
                ? ORIGIN.withDayOfMonth(1).plusMonths(Math.multiplyExact(bucket, months))
                : ORIGIN.plus(Math.multiplyExact(bucket, micros), ChronoUnit.MICROS);
    }
}
