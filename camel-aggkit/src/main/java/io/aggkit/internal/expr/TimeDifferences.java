package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Micros;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;

/** Intervals and the differences of times, both as microseconds, so that they compare as numbers do. */
public final class TimeDifferences {
    private static final int NANOS_PER_MICRO = 1000;

    private TimeDifferences() {}

    public static Expr of(String text, Interval interval) {
        if (interval.months() != 0) {
            throw new AggkitException("Months and years differ in length, so a difference cannot be compared with them."
                    + " Use days, or add the interval, as in closed > opened + interval 1 month");
        }
        return new Literal(text, interval.micros());
    }

    public static Expr difference(String text, Expr end, Expr start) {
        return Expr.of(text, ScalarFunction.of(List.of(end, start), (sides, row) -> {
            Temporal to = sides.get(0).time(row);
            Temporal from = sides.get(1).time(row);
            if (from instanceof LocalTime && to instanceof LocalTime) {
                return micros(Duration.between(from, to));
            }
            return micros(between(
                    from instanceof LocalTime ? sides.get(1).date(row) : from,
                    to instanceof LocalTime ? sides.get(0).date(row) : to,
                    sides.get(0).dates()));
        }));
    }

    /** As in DuckDB: whole days of the zone's calendar as 24 hours each, and then the time that passes. */
    private static Duration between(Temporal from, Temporal to, Dates dates) {
        if (!dates.hasZone()) {
            LocalDateTime first = dates.local(from);
            LocalDateTime last = dates.local(to);
            return Duration.ofSeconds(
                    last.toEpochSecond(ZoneOffset.UTC) - first.toEpochSecond(ZoneOffset.UTC),
                    last.getLong(ChronoField.NANO_OF_SECOND) - first.getLong(ChronoField.NANO_OF_SECOND));
        }
        ZonedDateTime start = dates.zoned(from);
        ZonedDateTime end = dates.zoned(to);
        return end.isBefore(start) ? forward(end, start).negated() : forward(start, end);
    }

    private static Duration forward(ZonedDateTime start, ZonedDateTime end) {
        long days = ChronoUnit.DAYS.between(start.toLocalDate(), end.toLocalDate());
        while (days > 0 && start.plusDays(days).isAfter(end)) {
            days--;
        }
        return Duration.between(start.plusDays(days).toInstant(), end.toInstant())
                .plusDays(days);
    }

    private static Number micros(Duration length) {
        long whole = Math.addExact(
                Math.multiplyExact(length.getSeconds(), Micros.PER_SECOND), length.getNano() / NANOS_PER_MICRO);
        int nanos = length.getNano() % NANOS_PER_MICRO;
        return nanos == 0 ? (Number) whole : BigDecimal.valueOf(nanos, 3).add(BigDecimal.valueOf(whole));
    }
}
