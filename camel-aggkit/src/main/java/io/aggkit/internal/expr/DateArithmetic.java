package io.aggkit.internal.expr;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.UnusableValue;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;

/** {@code +} and {@code -} with a date on the left. {@code sign} is 1 for the first and -1 for the second. */
final class DateArithmetic {
    private DateArithmetic() {}

    static boolean isDate(Operand operand, int row) {
        Object value = operand.column().get(row);
        try {
            return value instanceof String text
                    ? operand.conventions().time(text) != null
                    : value != null && Dates.temporal(value) != null;
        } catch (UnusableValue e) {
            throw operand.bad(row, e);
        }
    }

    static Column shift(Operand times, Interval by, int sign) {
        return ScalarFunction.apply(List.of(times), (arguments, row) -> {
            Temporal time = by.months() == 0 ? times.time(row) : times.date(row);
            if (time instanceof LocalDate date && !by.isWholeDays()) {
                time = date.atStartOfDay();
            }
            if (times.dates().hasZone() && !(time instanceof LocalTime || time instanceof LocalDate)) {
                return shiftInZone(time, by, sign, times.dates());
            }
            if (!(time instanceof LocalTime)) {
                time = time.plus(sign * by.months(), ChronoUnit.MONTHS);
            }
            return time instanceof LocalDate date
                    ? date.atStartOfDay()
                            .plus(sign * by.micros(), ChronoUnit.MICROS)
                            .toLocalDate()
                    : time.plus(sign * by.micros(), ChronoUnit.MICROS);
        });
    }

    /** Whole days keep the time of day when the clocks change; anything shorter is time that passes. */
    private static Temporal shiftInZone(Temporal time, Interval by, int sign, Dates dates) {
        ZonedDateTime moved = dates.zoned(time).plusMonths(sign * by.months());
        Duration rest = Duration.of(sign * by.micros(), ChronoUnit.MICROS);
        moved = by.isWholeDays() ? moved.plusDays(rest.toDays()) : moved.plus(rest);
        return time instanceof LocalDateTime ? moved.toLocalDateTime() : moved.toOffsetDateTime();
    }

    /** A date and a number of days give a date; a date less another gives the days between them. */
    static Column days(Operand dates, Operand others, int sign) {
        int[] all = RowSets.all(dates.size());
        int[] pairs = RowSets.filter(all, row -> sign < 0 && isDate(others, row));
        int[] shifts = RowSets.filter(all, row -> Arrays.binarySearch(pairs, row) < 0);
        Column between = ScalarFunction.apply(
                List.of(dates.select(pairs), others.select(pairs)),
                (sides, row) -> ChronoUnit.DAYS.between(day(sides.get(1), row), day(sides.get(0), row)));
        Column shifted = ScalarFunction.apply(
                List.of(dates.select(shifts), others.select(shifts)),
                (sides, row) -> day(sides.get(0), row)
                        .plusDays((long) sign * sides.get(1).integer(row)));
        return ObjectColumn.scatter(dates.size(), List.of(between, shifted), List.of(pairs, shifts));
    }

    private static LocalDate day(Operand operand, int row) {
        if (operand.time(row) instanceof LocalDate date) {
            return date;
        }
        throw operand.bad(
                row,
                "has a time of day, so + and - need an interval. Compare a difference with an interval, or use date_diff");
    }
}
