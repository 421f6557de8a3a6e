package io.aggkit.internal.option;

import io.aggkit.AggkitException;
import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.value.Micros;
import java.time.Period;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the lengths of windows, which may be in months. */
final class Spans {
    private static final int MOST_YEARS = 1000;
    private static final Pattern MONTH_OR_MINUTE = Pattern.compile("[^pP]*\\d\\s*M\\b.*");
    private static final List<String> UNITS = List.of("w", "d", "h", "m", "s", "ms");

    private Spans() {}

    /** The span in its largest whole unit, or null unless it is months or less, and not both. */
    static @Nullable String standard(String text) {
        Interval span = MONTH_OR_MINUTE.matcher(text).matches() ? null : read(text.strip());
        if (span == null
                || span.months() < 0
                || span.micros() < 0
                || (span.months() == 0) == (span.micros() == 0)
                || span.months() > 12L * MOST_YEARS
                || span.micros() > 366L * MOST_YEARS * Micros.PER_DAY) {
            return null;
        }
        for (String unit : span.months() > 0 ? List.<String>of() : UNITS) {
            long micros = Interval.parse(1 + unit).micros();
            if (span.micros() % micros == 0) {
                return span.micros() / micros + unit;
            }
        }
        return span.months() > 0 ? span.months() + "mo" : null;
    }

    @SuppressWarnings("JavaPeriodGetDays") // The months are taken beside them.
    private static @Nullable Interval read(String text) {
        String millis = Durations.millis(text);
        try {
            if (millis != null) {
                return new Interval(0, Micros.ofSpan(Long.parseLong(millis)));
            }
            if (!text.matches("[pP].*")) {
                return Interval.parse(text);
            }
            Period period = Period.parse(text);
            return new Interval(period.toTotalMonths(), Math.multiplyExact(period.getDays(), Micros.PER_DAY));
        } catch (AggkitException | DateTimeParseException | ArithmeticException e) {
            return null;
        }
    }
}
