package io.aggkit.internal.expr;

import static io.aggkit.internal.expr.Specifier.DAY;
import static io.aggkit.internal.expr.Specifier.DAY_OF_YEAR;
import static io.aggkit.internal.expr.Specifier.ISO_WEEK;
import static io.aggkit.internal.expr.Specifier.ISO_YEAR;
import static io.aggkit.internal.expr.Specifier.SHORT_YEAR;
import static io.aggkit.internal.expr.Specifier.WEEK_FROM_MONDAY;
import static io.aggkit.internal.expr.Specifier.WEEK_FROM_SUNDAY;
import static io.aggkit.internal.expr.Specifier.YEAR;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import io.aggkit.internal.value.ZoneNames;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAdjusters;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code strptime}, for one text. One that does not fit throws nothing here, since {@code try_strptime} may meet many. */
final class TimeReader {
    private static final int DEFAULT_YEAR = 1900;
    private static final int FIRST_SHORT_YEAR = 1969;

    /** @param dayBy the specifier that tells the day, if the format has several */
    private record Reading(String written, TimeFormat format, Specifier dayBy) {
        static Reading of(String written) {
            TimeFormat format = TimeFormat.of(written.strip());
            Specifier dayBy = Stream.of(DAY, DAY_OF_YEAR, ISO_WEEK, WEEK_FROM_MONDAY, WEEK_FROM_SUNDAY)
                    .filter(format::has)
                    .findFirst()
                    .orElse(DAY);
            boolean hasYear = format.has(YEAR) || format.has(SHORT_YEAR);
            if (hasYear != format.has(ISO_YEAR) && hasYear == (dayBy == ISO_WEEK)) {
                throw new UnusableValue("mixes two kinds of years: %V goes with %G, and all others with %Y");
            }
            return new Reading(written, format, dayBy);
        }
    }

    private final String text;
    private int at;

    private int year = DEFAULT_YEAR;
    private int isoYear = DEFAULT_YEAR;
    private int month = 1;
    /** The number of the specifier that tells the day. */
    private int dayOrWeek = 1;

    private @Nullable DayOfWeek weekday;
    private int hour;
    private int half;
    private int minute;
    private int second;
    private int nano;
    private @Nullable ZoneOffset offset;
    private @Nullable String zoneName;

    private TimeReader(String text) {
        this.text = text;
    }

    /** @param lenient whether a text that does not fit gives null */
    static Function<Batch, Column> strptime(Signature call, boolean lenient) {
        return new Setting<>(call.arity(2, 2).get(1), Reading::of).with(call.get(0), (texts, row, reading) -> {
            Temporal time = new TimeReader(texts.text(row)).read(reading, texts.dates());
            if (time == null && !lenient) {
                throw new UnusableValue("is not a date or time in the format " + Values.quote(reading.written)
                        + ". If it stands for no value, name it in missing, or use try_strptime");
            }
            return time;
        });
    }

    private @Nullable Temporal read(Reading reading, Dates dates) {
        skipSpaces();
        for (TimeFormat.Part part : reading.format.parts()) {
            if (!take(part.before()) || !take(part.specifier(), reading.dayBy)) {
                return null;
            }
        }
        if (!take(reading.format.end())) {
            return null;
        }
        skipSpaces();
        LocalDate day = at < text.length() || (half > 0 && hour > 12) ? null : day(reading.dayBy);
        return day == null
                ? null
                : inZone(day.atTime(half == 0 ? hour : hour % 12 + (half - 1) * 12, minute, second, nano), dates);
    }

    private @Nullable LocalDate day(Specifier by) {
        return switch (by) {
            case DAY ->
                dayOrWeek > Month.of(month).length(Year.isLeap(year)) ? null : LocalDate.of(year, month, dayOrWeek);
            case DAY_OF_YEAR -> dayOrWeek > Year.of(year).length() ? null : LocalDate.ofYearDay(year, dayOrWeek);
            case ISO_WEEK -> {
                // The 4th of January is always in week 1.
                LocalDate day = inWeek(LocalDate.of(isoYear, 1, 4), DayOfWeek.MONDAY);
                yield day.get(IsoFields.WEEK_BASED_YEAR) == isoYear ? day : null;
            }
            default -> inWeek(LocalDate.of(year, 1, 7), by == WEEK_FROM_MONDAY ? DayOfWeek.MONDAY : DayOfWeek.SUNDAY);
        };
    }

    private LocalDate inWeek(LocalDate inFirstWeek, DayOfWeek first) {
        LocalDate start =
                inFirstWeek.with(TemporalAdjusters.previousOrSame(first)).plusWeeks(dayOrWeek - 1L);
        return weekday == null ? start : start.with(TemporalAdjusters.nextOrSame(weekday));
    }

    private @Nullable Temporal inZone(LocalDateTime time, Dates dates) {
        ZoneId zone = offset;
        if (zone == null) {
            if (zoneName == null) {
                return time;
            }
            zone = ZoneNames.isOne(zoneName)
                    ? ZoneNames.offsetOf(zoneName, time, dates.zone())
                    : ZoneNames.find(zoneName);
        }
        return zone == null ? null : DateFunctions.moment(time, zone, dates);
    }

    /** Spaces in it stand for one or more. */
    private boolean take(String literal) {
        for (int i = 0; i < literal.length(); i++) {
            char wanted = literal.charAt(i);
            boolean taken = Character.isWhitespace(wanted)
                    ? skipSpaces() || (i > 0 && Character.isWhitespace(literal.charAt(i - 1)))
                    : take(wanted);
            if (!taken) {
                return false;
            }
        }
        return true;
    }

    private boolean take(char wanted) {
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skipSpaces() {
        int start = at;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at > start;
    }

    private boolean take(Specifier specifier, Specifier dayBy) {
        if (specifier == Specifier.OFFSET || specifier == Specifier.ZONE) {
            return specifier == Specifier.OFFSET ? takeOffset() : takeZoneName();
        }
        int start = at;
        // The 24 of 1.3.24 is not the year 24.
        int fewest = specifier == YEAR || specifier == ISO_YEAR ? specifier.digits : 1;
        int number = specifier.names.isEmpty() ? takeNumber(fewest, specifier.digits) : takeName(specifier);
        if (number < specifier.least || number > specifier.most) {
            return false;
        }
        switch (specifier) {
            case YEAR -> year = number;
            case SHORT_YEAR -> year = FIRST_SHORT_YEAR + Math.floorMod(number - FIRST_SHORT_YEAR, 100);
            case ISO_YEAR -> isoYear = number;
            case MONTH, MONTH_NAME, SHORT_MONTH_NAME -> month = number;
            case WEEKDAY, WEEKDAY_FROM_SUNDAY, WEEKDAY_NAME, SHORT_WEEKDAY_NAME ->
                weekday = DayOfWeek.SUNDAY.plus(number);
            case HOUR, HOUR_OF_HALF -> hour = number;
            case HALF -> half = number;
            case MINUTE -> minute = number;
            case SECOND -> second = number;
            case MILLIS, MICROS, NANOS ->
                nano = number * (int) Numbers.powerOfTen(Specifier.NANO_DIGITS - (at - start));
            default -> dayOrWeek = specifier == dayBy ? number : dayOrWeek;
        }
        return true;
    }

    /** Gives -1 if there are too few digits. */
    private int takeNumber(int fewest, int most) {
        int start = at;
        int number = 0;
        while (at - start < most && isAtDigit()) {
            number = number * 10 + text.charAt(at++) - '0';
        }
        return at - start < fewest ? -1 : number;
    }

    private boolean isAtDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private int takeName(Specifier specifier) {
        for (int place = 0; place < specifier.names.size(); place++) {
            String name = specifier.names.get(place);
            if (text.regionMatches(true, at, name, 0, name.length())) {
                at += name.length();
                return place + 1;
            }
        }
        return -1;
    }

    /** {@code +02}, {@code +0230}, {@code -02:30} or {@code +02:30:15}. */
    private boolean takeOffset() {
        int sign = take('-') ? -1 : take('+') ? 1 : 0;
        int hours = takeNumber(2, 2);
        int minutes = take(':') || isAtDigit() ? takeNumber(2, 2) : 0;
        int seconds = take(':') ? takeNumber(2, 2) : 0;
        int total = hours * 3600 + minutes * 60 + seconds;
        if (sign == 0
                || (hours | minutes | seconds) < 0
                || minutes > 59
                || seconds > 59
                || total > ZoneOffset.MAX.getTotalSeconds()) {
            return false;
        }
        offset = ZoneOffset.ofTotalSeconds(sign * total);
        return true;
    }

    private boolean takeZoneName() {
        int start = at;
        while (at < text.length()
                && (Character.isLetterOrDigit(text.charAt(at)) || "_/+-:".indexOf(text.charAt(at)) >= 0)) {
            at++;
        }
        zoneName = text.substring(start, at);
        return at > start;
    }
}
