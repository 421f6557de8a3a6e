package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.TimeColumn;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import io.aggkit.internal.value.ZoneNames;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;

/** Functions of dates and times. A timestamp with an offset is looked at in the step's zone, so equal moments give equal results. */
final class DateFunctions {
    private static final Map<String, TemporalField> PARTS = Map.of(
            "year", ChronoField.YEAR,
            "isoyear", IsoFields.WEEK_BASED_YEAR,
            "quarter", IsoFields.QUARTER_OF_YEAR,
            "month", ChronoField.MONTH_OF_YEAR,
            "week", IsoFields.WEEK_OF_WEEK_BASED_YEAR,
            "day", ChronoField.DAY_OF_MONTH,
            "isodow", ChronoField.DAY_OF_WEEK,
            "hour", ChronoField.HOUR_OF_DAY,
            "minute", ChronoField.MINUTE_OF_HOUR,
            "second", ChronoField.SECOND_OF_MINUTE);

    private DateFunctions() {}

    static Function<Batch, Column> part(Signature call) {
        return part(call.name(), call.arity(1, 1).get(0));
    }

    static Function<Batch, Column> namedPart(Signature call) {
        return part(call.arity(2, 2).fixedText(0), call.get(1));
    }

    private static Function<Batch, Column> part(String name, Expr argument) {
        TemporalField field = PARTS.get(name.toLowerCase(Locale.ROOT));
        if (field == null) {
            throw new AggkitException("A date has no part " + Values.quote(name) + "."
                    + Names.suggestion(name, new TreeSet<>(PARTS.keySet())));
        }
        return ofTimes(argument, field.isDateBased(), (arguments, row) -> {
            Temporal time = field.isTimeBased()
                    ? arguments.get(0).time(row)
                    : arguments.get(0).date(row);
            return (time instanceof LocalTime ? time : arguments.get(0).dates().local(time)).getLong(field);
        });
    }

    /** @param isOfDay whether the time of day does not count, so that each day need be looked at only once */
    private static Function<Batch, Column> ofTimes(Expr argument, boolean isOfDay, ScalarFunction function) {
        return batch -> {
            Operand given = Operand.of(argument, batch);
            TimeColumn times = TimeColumn.of(given.column(), batch.conventions());
            if (times == null || (!isOfDay && times.kind() == TimeColumn.Kind.DATE)) {
                return ScalarFunction.apply(List.of(given), function);
            }
            if (isOfDay
                    && (times.kind() == TimeColumn.Kind.LOCAL
                            || (times.kind() == TimeColumn.Kind.UTC
                                    && !given.dates().hasZone()))) {
                times = times.days();
            }
            return ScalarFunction.apply(List.of(new Operand(batch, times, argument.text())), function);
        };
    }

    static Function<Batch, Column> truncate(Signature call) {
        return buckets(Interval.unit(call.arity(2, 2).fixedText(0)), call.get(1));
    }

    static Function<Batch, Column> bucket(Signature call) {
        Interval literal = Interval.of(call.arity(2, 2).get(0));
        Interval width = literal != null ? literal : Interval.parse(call.fixedText(0));
        if (width.months() < 0 || width.micros() < 0 || (width.months() == 0) == (width.micros() == 0)) {
            throw new AggkitException(
                    "The width in time_bucket has to be positive, and cannot mix months with shorter units");
        }
        return buckets(width, call.get(1));
    }

    /** Whole days give a date, so that dates and timestamps of one period have one key. */
    private static Function<Batch, Column> buckets(Interval width, Expr argument) {
        return ofTimes(argument, width.isWholeDays(), (arguments, row) -> {
            Temporal time = arguments.get(0).date(row);
            Dates dates = arguments.get(0).dates();
            LocalDateTime start = width.startOf(width.bucketOf(dates.local(time)));
            if (width.isWholeDays()) {
                return start.toLocalDate();
            }
            // Where the clocks go back, an hour comes twice.
            return time instanceof OffsetDateTime
                    ? ZonedDateTime.ofLocal(
                                    start, dates.zone(), dates.zoned(time).getOffset())
                            .toOffsetDateTime()
                    : start;
        });
    }

    /** Counts the boundaries that lie between two times. For weeks, as in DuckDB, it counts whole weeks. */
    static Function<Batch, Column> difference(Signature call) {
        Interval unit = Interval.unit(call.arity(3, 3).fixedText(0));
        boolean weeks = unit.equals(Interval.unit("week"));
        return ScalarFunction.of(call.arguments().subList(1, 3), (arguments, row) -> {
            Temporal from = arguments.get(0).time(row);
            Temporal to = arguments.get(1).time(row);
            if (from instanceof LocalTime first && to instanceof LocalTime second && !unit.isWholeDays()) {
                return unit.bucketOf(second.atDate(LocalDate.EPOCH)) - unit.bucketOf(first.atDate(LocalDate.EPOCH));
            }
            Dates dates = arguments.get(0).dates();
            ZonedDateTime first =
                    dates.zoned(from instanceof LocalTime ? arguments.get(0).date(row) : from);
            ZonedDateTime last =
                    dates.zoned(to instanceof LocalTime ? arguments.get(1).date(row) : to);
            LocalDateTime start = first.toLocalDateTime();
            // Hours pass whatever the clocks do.
            LocalDateTime end =
                    (unit.isWholeDays() ? last : last.withZoneSameInstant(first.getOffset())).toLocalDateTime();
            return weeks
                    ? ChronoUnit.WEEKS.between(start.toLocalDate(), end.toLocalDate())
                    : Math.subtractExact(unit.bucketOf(end), unit.bucketOf(start));
        });
    }

    static Function<Batch, Column> lastDay(Signature call) {
        return ofTimes(call.arity(1, 1).get(0), true, (arguments, row) -> {
            Operand times = arguments.get(0);
            LocalDate day = times.dates().local(times.date(row)).toLocalDate();
            return day.withDayOfMonth(day.lengthOfMonth());
        });
    }

    /** A moment gives what the clocks of a zone show at it, and a time on those clocks gives its moment. */
    static Function<Batch, Column> timezone(Signature call) {
        Setting<ZoneId> zone = new Setting<>(call.arity(2, 2).get(0), DateFunctions::zone);
        return zone.with(call.get(1), (times, row, named) -> {
            Temporal time = times.date(row);
            return time instanceof OffsetDateTime moment
                    ? LocalDateTime.ofInstant(moment.toInstant(), named)
                    : moment(times.dates().local(time), named, times.dates());
        });
    }

    private static ZoneId zone(String name) {
        ZoneId zone = ZoneNames.find(name);
        if (zone == null) {
            throw new UnusableValue("is not a zone such as Europe/Berlin or an offset such as +02:00."
                    + Names.suggestion(name, ZoneId.getAvailableZoneIds()));
        }
        return zone;
    }

    /** When the clocks of a zone show a time, in the step's zone. Of an hour that comes twice it takes the second, as DuckDB does. */
    static OffsetDateTime moment(LocalDateTime time, ZoneId zone, Dates dates) {
        // One look at the rules, where ZonedDateTime takes two.
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        OffsetDateTime moment =
                time.atOffset(offsets.isEmpty() ? zone.getRules().getOffset(time) : offsets.get(offsets.size() - 1));
        return dates.zone() instanceof ZoneOffset fixed
                ? moment.withOffsetSameInstant(fixed)
                : OffsetDateTime.ofInstant(moment.toInstant(), dates.zone());
    }

    /** Milliseconds since 1970 to a timestamp, and a timestamp to those. */
    static Function<Batch, Column> epochMillis(Signature call) {
        return ScalarFunction.of(call.arity(1, 1).arguments(), (arguments, row) -> {
            Operand argument = arguments.get(0);
            NumberColumn numbers = argument.column().readNumbers(argument.conventions());
            if (numbers.scale(row) == NumberColumn.WORD || numbers.isMissing(row)) {
                return argument.dates().instant(argument.date(row)).toEpochMilli();
            }
            long millis = numbers.decimal(row).setScale(0, RoundingMode.HALF_UP).longValueExact();
            OffsetDateTime time = OffsetDateTime.ofInstant(
                    Instant.ofEpochMilli(millis), argument.dates().zone());
            return argument.dates().hasZone() ? time : time.toLocalDateTime();
        });
    }
}
