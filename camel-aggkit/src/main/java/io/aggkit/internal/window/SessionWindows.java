package io.aggkit.internal.window;

import org.jspecify.annotations.Nullable;

/** Rows at most a gap apart are one window. A part is a session, from its first row to its last. */
public record SessionWindows(long gap) implements Windows {
    @Override
    public long placeFor(Timeline line, long time, Groups groups) {
        long before = line.floor(time);
        long after = line.next(before);
        boolean reachesBack = before != Timeline.NO_PLACE && time - line.end(before) <= gap;
        boolean reachesOn = after != Timeline.NO_PLACE && line.start(after) - time <= gap;
        if (reachesBack && reachesOn) {
            line.set(before, line.start(before), line.end(after), groups.join(line.id(before), line.id(after)));
            line.remove(after);
        } else if (reachesOn) {
            line.set(after, time, line.end(after), line.id(after));
            return after;
        } else if (!reachesBack) {
            return line.insertAfter(before, time, time, groups.open());
        } else if (time > line.end(before)) {
            line.set(before, line.start(before), time, line.id(before));
        }
        return before;
    }

    @Override
    public long reach() {
        return gap + 1;
    }

    @Override
    public @Nullable Window next(Timeline line, long after) {
        long place = line.floor(after);
        place = place != Timeline.NO_PLACE && line.end(place) + gap >= after ? place : line.next(place);
        return place == Timeline.NO_PLACE
                ? null
                : new Window(line.start(place), line.end(place) + gap, line.end(place) + gap + 1);
    }

    @Override
    public long neededFrom(long sentUpTo) {
        return sentUpTo;
    }

    @Override
    public boolean isLate(Timeline line, long time, long closedUpTo, long sentUpTo) {
        return time < sentUpTo
                || (time + gap < closedUpTo && (line.isEmpty() || time < line.start(line.first()) - gap));
    }

    @Override
    public boolean overlap() {
        return false;
    }

    /** A key is remembered for as long as a row of its last session could seem to begin a new one. */
    @Override
    public long nextDue(Timeline line, long sentUpTo) {
        return line.isEmpty() ? sentUpTo + gap : Windows.super.nextDue(line, sentUpTo);
    }
}
