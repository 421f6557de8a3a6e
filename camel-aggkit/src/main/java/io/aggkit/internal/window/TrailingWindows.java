package io.aggkit.internal.window;

import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.value.Micros;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Each row ends a window, which holds both of its ends. A part is the rows of one moment. */
public record TrailingWindows(Interval length, ZoneId zone) implements Windows {
    private static final int MOST_DAYS_OF_MONTH = 31;

    /** Old rows are dropped several at a time. */
    private static final int DROPS_PER_WINDOW = 8;

    @Override
    public long placeFor(Timeline line, long time, Groups groups) {
        long before = line.floor(time);
        return before != Timeline.NO_PLACE && line.start(before) == time
                ? before
                : line.insertAfter(before, time, time, groups.open());
    }

    @Override
    public long reach() {
        return 1;
    }

    @Override
    public @Nullable Window next(Timeline line, long after) {
        long place = line.ceiling(after);
        if (place == Timeline.NO_PLACE) {
            return null;
        }
        long end = line.start(place);
        return new Window(length.isWholeDays() ? daysBefore(end) : end - length.micros(), end, end + 1);
    }

    private long daysBefore(long time) {
        return Micros.of(Micros.toInstant(time)
                .atZone(zone)
                .minusMonths(length.months())
                .minusDays(length.micros() / Micros.PER_DAY)
                .toInstant());
    }

    /** With a day to spare where the clocks may change. */
    private long longest() {
        return length.micros()
                + (length.months() * MOST_DAYS_OF_MONTH + (length.isWholeDays() ? 1 : 0)) * Micros.PER_DAY;
    }

    @Override
    public long neededFrom(long sentUpTo) {
        return sentUpTo - longest();
    }

    @Override
    public boolean isLate(Timeline line, long time, long closedUpTo, long sentUpTo) {
        return time < closedUpTo;
    }

    @Override
    public boolean overlap() {
        return true;
    }

    @Override
    public boolean endWithRows() {
        return true;
    }

    @Override
    public long nextDue(Timeline line, long sentUpTo) {
        return line.isEmpty()
                ? Long.MAX_VALUE
                : line.start(line.first()) + longest() + longest() / DROPS_PER_WINDOW + 1;
    }
}
