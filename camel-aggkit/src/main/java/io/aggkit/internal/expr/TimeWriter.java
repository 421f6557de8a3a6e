package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Numbers;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.function.Function;

/** {@code strftime}. */
final class TimeWriter {
    private static final int USUAL_LENGTH = 32;

    private TimeWriter() {}

    /** As in DuckDB, a literal format may come first. */
    static Function<Batch, Column> strftime(Signature call) {
        int place =
                call.arity(2, 2).get(0).constant().orElse(null) instanceof String text && text.contains("%") ? 0 : 1;
        return new Setting<>(call.get(place), TimeFormat::of)
                .with(call.get(1 - place), (times, row, format) -> write(times.date(row), format, times.dates()));
    }

    private static String write(Temporal time, TimeFormat format, Dates dates) {
        LocalDateTime local = dates.local(time);
        StringBuilder text = new StringBuilder(USUAL_LENGTH);
        for (TimeFormat.Part part : format.parts()) {
            Specifier specifier = part.specifier();
            text.append(part.before());
            if (specifier == Specifier.OFFSET) {
                ZoneOffset offset = time instanceof OffsetDateTime
                        ? dates.zoned(time).getOffset()
                        : dates.zone().getRules().getOffset(local);
                appendOffset(text, offset.getTotalSeconds());
            } else if (specifier == Specifier.ZONE) {
                text.append(zoneName(time, dates));
            } else if (specifier.names.isEmpty()) {
                appendNumber(text, specifier.at(local), part.padded() ? specifier.digits : 1);
            } else {
                text.append(specifier.names.get(specifier.at(local) - 1));
            }
        }
        return text.append(format.end()).toString();
    }

    private static String zoneName(Temporal time, Dates dates) {
        if (dates.hasZone()) {
            return dates.zone().getId();
        }
        return time instanceof OffsetDateTime ? "UTC" : "";
    }

    /** Minutes and seconds only if there are some. */
    private static void appendOffset(StringBuilder text, int offset) {
        int seconds = Math.abs(offset);
        appendNumber(text.append(offset < 0 ? '-' : '+'), seconds / 3600, 2);
        if (seconds % 3600 != 0) {
            appendNumber(text.append(':'), seconds / 60 % 60, 2);
        }
        if (seconds % 60 != 0) {
            appendNumber(text.append(':'), seconds % 60, 2);
        }
    }

    private static void appendNumber(StringBuilder text, int number, int digits) {
        for (int place = digits - 1; place > 0 && number >= 0 && number < Numbers.powerOfTen(place); place--) {
            text.append('0');
        }
        text.append(number);
    }
}
