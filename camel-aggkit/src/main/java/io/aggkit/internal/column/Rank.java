package io.aggkit.internal.column;

import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.SpelledNumber;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value with what it means for order.
 *
 * @param meaning a {@code BigDecimal}, an {@code Instant}, a {@code LocalTime}, composed text, or the value itself
 * @param value what {@code min} and {@code max} give: the number for a number, else the value as it came
 */
public record Rank(Kind kind, Object meaning, Object value) {
    public enum Kind {
        NUMBER("a number"),
        DATE("a date"),
        TIME("a time of day"),
        TEXT("text"),
        OTHER("another type"),
        PERCENTAGE("a percentage");

        private final String description;

        Kind(String description) {
            this.description = description;
        }
    }

    /** @throws UnusableValue if the value reads two ways or has no order */
    public static Rank of(Object value, Conventions conventions) {
        Temporal time = value instanceof String text ? conventions.time(text) : Dates.temporal(value);
        if (time != null) {
            return time instanceof LocalTime
                    ? new Rank(Kind.TIME, time, value)
                    : new Rank(Kind.DATE, conventions.dates().instant(time), value);
        }
        if (Numbers.of(value, conventions) != null) {
            return Objects.requireNonNull(at(ObjectColumn.repeat(value, 1).readNumbers(conventions), 0));
        }
        if (value instanceof CharSequence || value instanceof Character) {
            String text = value.toString();
            SpelledNumber share = text.indexOf('%') < 0 ? null : SpelledNumber.parse(text, conventions);
            return share == null ? verbatim(text) : new Rank(Kind.PERCENTAGE, share.value(), text);
        }
        if (value instanceof Comparable) {
            return new Rank(Kind.OTHER, value, value);
        }
        throw new UnusableValue("has no order");
    }

    /** A text by its code points, whatever it spells. */
    public static Rank verbatim(String text) {
        return new Rank(Kind.TEXT, Values.composed(text), text);
    }

    /** A row of a column that {@link Batch#ranks} made, or null if it is missing. */
    public static @Nullable Rank at(Column ranks, int row) {
        Object value = ranks.get(row);
        return value == null ? null : ofRanked(value);
    }

    private static Rank ofRanked(Object value) {
        return value instanceof Number number
                ? new Rank(Kind.NUMBER, Objects.requireNonNull(Numbers.decimal(number)), value)
                : (Rank) value;
    }

    /** Compares two values of columns that {@link Batch#ranks} made. See {@link #compareWith}. */
    public static int compare(Object one, Object other) {
        if (one instanceof BigDecimal a && other instanceof BigDecimal b) {
            return a.compareTo(b);
        }
        return one instanceof Long a && other instanceof Long b
                ? Long.compare(a, b)
                : ofRanked(one).compareWith(ofRanked(other));
    }

    /** @throws UnusableValue about this value, if the two are of different kinds */
    public int compareWith(Rank other) {
        if (kind != other.kind || (kind == Kind.OTHER && typeOf(meaning) != typeOf(other.meaning))) {
            throw new UnusableValue("is " + kind.description + ", which has no order with " + other.kind.description
                    + " such as " + Values.quote(other.value)
                    + ". If one stands for no value, name it in missing; to order both as text, cast them to varchar");
        }
        if (kind == Kind.TEXT) {
            return compareCodePoints((String) meaning, (String) other.meaning);
        }
        @SuppressWarnings("unchecked") // both have one class, which is Comparable
        Comparable<Object> comparable = (Comparable<Object>) meaning;
        return comparable.compareTo(other.meaning);
    }

    private static Class<?> typeOf(Object value) {
        return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    }

    private static int compareCodePoints(String a, String b) {
        for (int i = 0, shared = Math.min(a.length(), b.length()); i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return a.length() - b.length();
    }
}
