package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Repeated;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code cast} and {@code try_cast}. */
public final class Casts {
    private static final Pattern TYPE = Pattern.compile("([^(]+)(?:\\((\\d{1,3})(?:,(\\d{1,3}))?\\)|\\(\\d+\\))?");
    private static final List<String> TEXT_TYPES = List.of("varchar", "text", "string", "char", "character varying");
    private static final List<String> DECIMAL_TYPES = List.of("decimal", "numeric");
    private static final Pattern OTHER_TYPES = Pattern.compile("bool|date|time");
    private static final Map<String, Conversion> CONVERSIONS = new TreeMap<>();

    @FunctionalInterface
    private interface Conversion {
        /** @throws UnusableValue if the value does not fit the type */
        Object apply(Object value, Conventions conventions);
    }

    static {
        define((value, conventions) -> Values.text(value), TEXT_TYPES);
        define(Casts::number, DECIMAL_TYPES);
        define(integer(Byte.SIZE), List.of("tinyint"));
        define(integer(Short.SIZE), List.of("smallint"));
        define(integer(Integer.SIZE), List.of("integer", "int"));
        define(integer(Long.SIZE), List.of("bigint", "long"));
        define(Casts::real, List.of("double", "double precision", "float", "real"));
        define((value, conventions) -> Values.truth(value), List.of("boolean", "bool"));
        define((value, conventions) -> timestamp(value, conventions).toLocalDate(), List.of("date"));
        define(Casts::timeOfDay, List.of("time"));
        define(Casts::timestamp, List.of("timestamp", "datetime", "timestamp without time zone"));
        define(
                (value, conventions) ->
                        conventions.dates().zoned(date(value, conventions)).toOffsetDateTime(),
                List.of("timestamptz", "timestamp with time zone"));
    }

    private Casts() {}

    private static void define(Conversion conversion, List<String> names) {
        names.forEach(name -> CONVERSIONS.put(name, conversion));
    }

    public static Function<Batch, Column> of(Expr operand, String type, boolean lenient) {
        Matcher parts = TYPE.matcher(type);
        String name = parts.matches() ? parts.group(1) : type;
        Conversion plain = CONVERSIONS.get(name);
        if (plain == null) {
            throw new AggkitException(
                    "There is no type " + Values.quote(name) + "." + Names.suggestion(name, CONVERSIONS.keySet()));
        }
        if (TEXT_TYPES.contains(name)) {
            return batch -> Operand.of(operand, batch).verbatim().column();
        }
        Conversion conversion = DECIMAL_TYPES.contains(name) && parts.group(2) != null
                ? decimal(
                        Integer.parseInt(parts.group(2)), parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)))
                : plain;
        boolean isNumber = !OTHER_TYPES.matcher(name).lookingAt();
        return batch -> {
            Operand values = Operand.of(operand, batch);
            if (values.isRepeated()) {
                return new Repeated(convert(values, 0, conversion, lenient), batch.size());
            }
            if (isNumber) {
                values.noteNumbers();
            }
            return ObjectColumn.of(batch.size(), row -> convert(values, row, conversion, lenient));
        };
    }

    private static @Nullable Object convert(Operand values, int row, Conversion conversion, boolean lenient) {
        Object value = values.column().get(row);
        try {
            return value == null ? null : conversion.apply(value, values.conventions());
        } catch (UnusableValue e) {
            // Data that reads two ways must not vanish from a total.
            if (lenient && (!e.isAmbiguous() || values.isRepeated())) {
                return null;
            }
            throw values.bad(row, e);
        }
    }

    private static BigDecimal number(Object value, Conventions conventions) {
        if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        BigDecimal number =
                value instanceof Number real ? Numbers.decimal(real) : Numbers.parse(Values.text(value), conventions);
        if (number == null) {
            throw new UnusableValue("is not a number. If it stands for no value, name it in missing, or use try_cast");
        }
        return Numbers.bounded(number, conventions.limits());
    }

    private static Conversion integer(int bits) {
        return (value, conventions) -> {
            BigDecimal whole = number(value, conventions).setScale(0, RoundingMode.HALF_UP);
            if (whole.unscaledValue().bitLength() >= bits) {
                throw new UnusableValue("does not fit an integer of " + bits + " bits");
            }
            return whole.longValue();
        };
    }

    private static Conversion decimal(int precision, int scale) {
        return (value, conventions) -> {
            BigDecimal rounded = number(value, conventions).setScale(scale, RoundingMode.HALF_UP);
            if (rounded.precision() > precision) {
                throw new UnusableValue("does not fit decimal(" + precision + ", " + scale + ")");
            }
            return rounded;
        };
    }

    private static Double real(Object value, Conventions conventions) {
        double real = number(value, conventions).doubleValue();
        if (!Double.isFinite(real)) {
            throw new UnusableValue("is too large for a double");
        }
        return real;
    }

    private static LocalDateTime timestamp(Object value, Conventions conventions) {
        return conventions.dates().local(date(value, conventions));
    }

    private static Temporal date(Object value, Conventions conventions) {
        Temporal time = Operand.time(value, conventions);
        if (time instanceof LocalTime) {
            throw new UnusableValue("is a time of day without a date");
        }
        return time;
    }

    private static LocalTime timeOfDay(Object value, Conventions conventions) {
        Temporal time = Operand.time(value, conventions);
        return time instanceof LocalTime clock
                ? clock
                : conventions.dates().local(time).toLocalTime();
    }
}
