package io.aggkit.internal.window;

import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.value.Micros;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Windows of one length, of which one begins with each slide. A part is a pane, within which none begins or ends. */
public final class FixedWindows implements Windows {
    private final Grid grid;
    private final long length;
    private final long slide;
    private final long pane;

    /** Both are in months, or neither. */
    public FixedWindows(Interval window, Interval slide, ZoneId zone) {
        boolean inDays = window.isWholeDays() && slide.isWholeDays();
        this.grid =
                new Grid(window.months() > 0 ? ChronoUnit.MONTHS : inDays ? ChronoUnit.DAYS : ChronoUnit.MICROS, zone);
        this.length = grid.count(window);
        this.slide = grid.count(slide);
        this.pane =
                BigInteger.valueOf(length).gcd(BigInteger.valueOf(this.slide)).longValue();
    }

    @Override
    public long placeFor(Timeline line, long time, Groups groups) {
        long before = line.floor(time);
        if (before != Timeline.NO_PLACE && time < line.end(before)) {
            return before;
        }
        long first = Math.floorDiv(grid.indexOf(time), pane) * pane;
        return line.insertAfter(before, grid.startOf(first), grid.startOf(first + pane), groups.open());
    }

    private Window firstEndingAfter(long time) {
        long first = (Math.floorDiv(grid.indexOf(time) - length, slide) + 1) * slide;
        long end = grid.startOf(first + length);
        return new Window(grid.startOf(first), end, end);
    }

    @Override
    public long reach() {
        return 0;
    }

    @Override
    public @Nullable Window next(Timeline line, long after) {
        Window soonest = after == Micros.NONE ? null : firstEndingAfter(after);
        long place = soonest == null ? line.first() : line.ceiling(soonest.start());
        if (place == Timeline.NO_PLACE) {
            return null;
        }
        return soonest != null && line.start(place) < soonest.end() ? soonest : firstEndingAfter(line.start(place));
    }

    @Override
    public long neededFrom(long sentUpTo) {
        return firstEndingAfter(sentUpTo).start();
    }

    @Override
    public boolean isLate(Timeline line, long time, long closedUpTo, long sentUpTo) {
        return time < closedUpTo && firstEndingAfter(time).due() <= closedUpTo;
    }

    @Override
    public boolean overlap() {
        return slide < length;
    }
}
