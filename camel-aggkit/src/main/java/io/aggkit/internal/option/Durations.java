package io.aggkit.internal.option;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads spans of time in options: milliseconds, {@code 1h30m}, or ISO 8601. */
final class Durations {
    private static final Pattern WITH_UNITS = Pattern.compile(
            "(?:(\\d{1,9})d)?(?:(\\d{1,9})h)?(?:(\\d{1,9})m(?!s))?(?:(\\d{1,9})s)?(?:(\\d{1,15})(?:ms)?)?");
    private static final long[] MILLIS_OF_UNIT = {86_400_000, 3_600_000, 60_000, 1000, 1};
    private static final Pattern NUMBER_AFTER_UNIT = Pattern.compile(".*[a-z]\\d+");

    private Durations() {}

    /** The span in milliseconds, or null unless it is one, and longer than none. */
    static @Nullable String millis(String text) {
        String span = text.replace(" ", "").toLowerCase(Locale.ROOT);
        Matcher parts = WITH_UNITS.matcher(span);
        long millis = 0;
        if (parts.matches() && !NUMBER_AFTER_UNIT.matcher(span).matches()) {
            for (int unit = 0; unit < MILLIS_OF_UNIT.length; unit++) {
                millis += parts.group(unit + 1) == null
                        ? 0
                        : Long.parseLong(parts.group(unit + 1)) * MILLIS_OF_UNIT[unit];
            }
        } else {
            try {
                millis = Duration.parse(span).toMillis();
            } catch (DateTimeParseException | ArithmeticException e) {
                return null;
            }
        }
        return millis > 0 && millis < Long.MAX_VALUE / 2 ? Long.toString(millis) : null;
    }
}
