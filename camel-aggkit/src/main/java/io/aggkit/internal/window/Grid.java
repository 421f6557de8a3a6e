package io.aggkit.internal.window;

import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.value.Micros;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** Counts microseconds, days or months in a zone, from where {@code time_bucket} does. */
final class Grid {
    private static final LocalDate FIRST_DAY = Interval.ORIGIN.toLocalDate();

    private final ChronoUnit unit;
    private final ZoneId zone;
    private final LocalDate first;
    private final long origin;

    Grid(ChronoUnit unit, ZoneId zone) {
        this.unit = unit;
        this.zone = zone;
        this.first = unit == ChronoUnit.MONTHS ? FIRST_DAY.withDayOfMonth(1) : FIRST_DAY;
        this.origin = Micros.of(first.atStartOfDay(zone).toInstant());
    }

    long count(Interval span) {
        return unit == ChronoUnit.MONTHS
                ? span.months()
                : span.micros() / (unit == ChronoUnit.DAYS ? Micros.PER_DAY : 1);
    }

    long indexOf(long time) {
        if (unit == ChronoUnit.MICROS) {
            return time - origin;
        }
        LocalDate day = LocalDate.ofInstant(Micros.toInstant(time), zone);
        long index = unit.between(first, unit == ChronoUnit.MONTHS ? day.withDayOfMonth(1) : day);
        // Where the clocks go back over midnight, a day shows again after the next has begun.
        return time < startOf(index + 1) ? index : index + 1;
    }

    long startOf(long index) {
        return unit == ChronoUnit.MICROS
                ? origin + index
                : Micros.of(first.plus(index, unit).atStartOfDay(zone).toInstant());
    }
}
