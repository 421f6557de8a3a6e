package io.aggkit.internal.codec;

import io.aggkit.internal.value.Dates;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Stores a {@code java.util.Date}, JDBC's kin of it and a calendar, which JSON would cut or shift by a zone. */
@SuppressWarnings({"JavaUtilDate", "JavaLocalDateTimeGetNano"})
final class OldDates {
    /** The places are stored. */
    private static final List<Class<?>> KINDS = List.of(
            java.sql.Timestamp.class,
            java.sql.Date.class,
            java.sql.Time.class,
            java.util.Date.class,
            GregorianCalendar.class);

    private OldDates() {}

    static boolean isOne(Object value) {
        return value instanceof java.util.Date || value instanceof GregorianCalendar;
    }

    static void write(Object value, Encoder out) {
        int kind = 0;
        while (!KINDS.get(kind).isInstance(value)) {
            kind++;
        }
        out.writeLong(kind);
        if (value instanceof Calendar calendar) {
            out.writeLong(calendar.getTimeInMillis());
            out.writeText(calendar.getTimeZone().getID());
            out.writeLong(calendar.getFirstDayOfWeek());
            out.writeLong(calendar.getMinimalDaysInFirstWeek());
        } else {
            out.writeLong(((java.util.Date) value).getTime());
            out.writeValue(Dates.temporal(value));
        }
    }

    static Object read(Decoder in) {
        Class<?> kind = KINDS.get(in.readBelow(KINDS.size()));
        long millis = in.readLong();
        if (kind == GregorianCalendar.class) {
            Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(in.readText()));
            calendar.setFirstDayOfWeek((int) in.readLong());
            calendar.setMinimalDaysInFirstWeek((int) in.readLong());
            calendar.setTimeInMillis(millis);
            return calendar;
        }
        return ofMillis(kind, millis, in.readValue());
    }

    /** JDBC's kinds stand for a local time, which stays the same if the process is now in another zone. */
    private static Object ofMillis(Class<?> kind, long millis, @Nullable Object local) {
        if (kind == java.sql.Timestamp.class && local instanceof LocalDateTime time) {
            java.sql.Timestamp stamp = new java.sql.Timestamp(millis);
            stamp.setNanos(time.getNano());
            return time.equals(Dates.temporal(stamp)) ? stamp : java.sql.Timestamp.valueOf(time);
        }
        if (kind == java.sql.Date.class && local instanceof LocalDate day) {
            java.sql.Date date = new java.sql.Date(millis);
            return day.equals(Dates.temporal(date)) ? date : java.sql.Date.valueOf(day);
        }
        if (kind == java.sql.Time.class && local instanceof LocalTime clock) {
            java.sql.Time time = new java.sql.Time(millis);
            return clock.equals(Dates.temporal(time)) ? time : java.sql.Time.valueOf(clock);
        }
        return new java.util.Date(millis);
    }
}
