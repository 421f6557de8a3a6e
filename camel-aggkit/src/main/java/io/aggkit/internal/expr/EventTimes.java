package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.CellSink;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Digits;
import io.aggkit.internal.column.IsoTexts;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Micros;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/** Reads a column as moments, in {@link Micros}. ISO timestamps in a file take no object. */
public final class EventTimes implements CellSink {
    private static final int OFFSET_LENGTH = "+02:00".length();
    private static final int MICRO_DIGITS = 6;
    private static final int MOST_OFFSET_HOURS = 17;
    private static final long MOST_SECONDS = Micros.LONGEST / Micros.PER_SECOND;

    private final Conventions conventions;
    private final boolean hasFormat;
    private long time;

    /** The last day that was read, and the zone's offset if that holds all day. */
    private long lastDay = IsoTexts.NONE;

    private long offsetOfDay;

    private EventTimes(Conventions conventions) {
        this.conventions = conventions;
        this.hasFormat = conventions.dates().hasFormat();
    }

    /** @throws AggkitException if a row has no time */
    public static NumberColumn of(Expr time, Batch batch) {
        return read(time.eval(batch), time.text(), batch, true);
    }

    /** Missing where a row has no time, as one that {@code where} leaves out need not. */
    public static NumberColumn whereKnown(Expr time, Batch batch) {
        return read(time.evalOrMissing(batch), time.text(), batch, false);
    }

    private static NumberColumn read(Column values, String name, Batch batch, boolean isRequired) {
        EventTimes reader = new EventTimes(batch.conventions().of(name));
        NumberColumn times = new NumberColumn(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            try {
                values.appendKey(row, reader);
                times.set(row, reader.time, 0);
            } catch (UnusableValue e) {
                if (isRequired) {
                    throw batch.badValue(row, name, values.get(row), e);
                }
                times.setMissing(row);
            }
        }
        return times;
    }

    @Override
    public void value(@Nullable Object value) {
        if (value == null) {
            throw new UnusableValue("is no time, and eventTime needs one. To leave such rows out, use where");
        }
        Temporal read = Dates.temporal(value);
        read = read != null ? read : conventions.time(Values.text(value));
        if (read == null && Numbers.of(value, conventions) != null) {
            throw new UnusableValue("is a number, and eventTime needs a timestamp."
                    + " For milliseconds since 1970 use epoch_ms(x), and for seconds epoch_ms(x * 1000)");
        }
        read = read != null ? read : Operand.time(value, conventions);
        if (read instanceof LocalTime) {
            throw new UnusableValue("is a time of day without a date");
        }
        Instant moment = conventions.dates().instant(read);
        if (Math.abs(moment.getEpochSecond()) > MOST_SECONDS) {
            throw new UnusableValue("is more than 10,000 years from now");
        }
        time = Micros.of(moment);
    }

    @Override
    public void integer(long value) {
        value(value);
    }

    /** Takes {@code 2024-03-01T10:20:30}, with or without a fraction and an offset. */
    @Override
    public boolean ascii(byte[] text, int start, int length) {
        if (length < IsoTexts.SECONDS_LENGTH || hasFormat) {
            return false;
        }
        long day = IsoTexts.day(text, start);
        long second = IsoTexts.second(text, start);
        if (day == IsoTexts.NONE || second == IsoTexts.NONE) {
            return false;
        }
        if (day != lastDay) {
            lastDay = day;
            setDay(LocalDate.ofEpochDay(day));
        }
        time = day * Micros.PER_DAY + second * Micros.PER_SECOND;
        int end = start + length;
        return readOffset(text, readFraction(text, start + IsoTexts.SECONDS_LENGTH, end), end);
    }

    /** Negative unless both are digits. */
    private static int pair(byte[] text, int at) {
        int tens = text[at] - '0';
        int ones = text[at + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
    }

    private void setDay(LocalDate day) {
        ZoneRules zone = conventions.dates().zone().getRules();
        ZoneOffset offset = zone.getOffset(day.atStartOfDay());
        boolean holdsAllDay = zone.isFixedOffset()
                || offset.equals(zone.getOffset(day.plusDays(2).atStartOfDay()));

        offsetOfDay = holdsAllDay ? offset.getTotalSeconds() * Micros.PER_SECOND : Micros.NONE;
    }

    /** Gives the place after it. */
    private int readFraction(byte[] text, int point, int end) {
        if (point == end || text[point] != '.') {
            return point;
        }
        long digits = Digits.at(text, point + 1);
        int count = Math.min(Math.min(Digits.count(digits), end - point - 1), MICRO_DIGITS);
        if (count == 0) {
            return point;
        }
        time += Digits.value(digits, count) * Numbers.powerOfTen(MICRO_DIGITS - count);
        int at = point + 1 + count;
        while (at < end && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at;
    }

    private boolean readOffset(byte[] text, int at, int end) {
        if (at == end) {
            time -= offsetOfDay;
            return offsetOfDay != Micros.NONE;
        }
        if (end - at != OFFSET_LENGTH) {
            return end - at == 1 && text[at] == 'Z';
        }
        int hours = pair(text, at + 1);
        int minutes = pair(text, at + 4);
        int sign = text[at] == '+' ? 1 : text[at] == '-' ? -1 : 0;
        time -= sign * (hours * 3600L + minutes * 60L) * Micros.PER_SECOND;
        return sign != 0
                && text[at + 3] == ':'
                && (hours | minutes) >= 0
                && hours <= MOST_OFFSET_HOURS
                && minutes <= 59;
    }
}
