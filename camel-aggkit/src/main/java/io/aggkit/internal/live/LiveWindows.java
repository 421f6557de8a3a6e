package io.aggkit.internal.live;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.live.Counters.Counter;
import io.aggkit.internal.operator.WindowSlots;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.value.Micros;
import io.aggkit.internal.window.Timeline;
import io.aggkit.internal.window.Window;
import io.aggkit.internal.window.Windows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Each key has a timeline, whose parts are open groups. A timeline is listed by when it is next due. It is not
 * moved when that gets later, as with each row of a session, but when it is looked at.
 */
final class LiveWindows implements Grouping {
    final Timelines lines;
    final EventTime time;

    /** Whether {@link #closeDue} has something to do, and when a report on the inputs is needed. Any thread may read them. */
    volatile boolean hasDue;

    volatile long reportAt = ClosingRules.NEVER;

    /** Nothing is listed before this time. */
    private long firstDue = Micros.NONE;

    private final KeyedProcessor state;
    private final WindowSlots slots;
    private final Windows windows;
    private final GroupTable groups;
    private final Counters counters;

    /** The list, while it is being read. */
    private @Nullable DueIndex reading;

    LiveWindows(KeyedProcessor state, WindowSlots slots, StateCache cache) {
        this.state = state;
        this.slots = slots;
        this.windows = slots.windows();
        this.groups = state.groups;
        this.counters = state.counters;
        this.time = new EventTime(state.plan.plan().definition(), state.entries, counters);
        this.lines = new Timelines(state.entries, cache);
    }

    private StoredTimeline lineOf(byte[] name) {
        StoredTimeline line = lines.of(name);
        if (line.sentUpTo > time.closedUpTo()) {
            // It was left by a definition with other windows.
            line.sentUpTo = Micros.NONE;
        }
        return line;
    }

    private StoredTimeline lineOf(StoredGroup part) {
        return lineOf(Space.nameIn(part.key, 1));
    }

    private StoredGroup part(StoredTimeline line, long id) {
        byte[] key = Space.GROUP.key(line.name, id);
        StoredGroup part = groups.find(key);
        if (part == null) {
            throw Entries.lacks(key);
        }
        return part;
    }

    @Override
    public void add(Batch prepared, BitSet lacking, Refusals refusals) {
        Batch rows = windows.overlap()
                ? slots.withPlaces(prepared, counters.add(Counter.NEXT_ROW, prepared.size()))
                : prepared;
        Keys keys = state.keysOf(rows);
        NumberColumn times = slots.timesOf(rows);
        byte[][] names = new byte[rows.size()][];
        Arrays.setAll(names, row -> Space.nameIn(GroupTable.keyOf(keys, row), 0));
        if (names.length > 1) {
            lines.fetch(Arrays.asList(names));
        }
        for (int row = 0; row < names.length; row++) {
            long at = times.unscaled(row);
            // No key of whole words has the length of this name.
            StoredTimeline line = lineOf(
                    state.plan.standsAlone(rows, row)
                            ? Space.GROUP.key(counters.get(Counter.NEXT_SERIAL))
                            : names[row]);
            catchUp(line);
            if (time.isEarly(at, state.now())) {
                refusals.refuse(
                        row,
                        RejectedRow.Reason.EARLY,
                        "Its time, " + Micros.toInstant(at) + ", is more than maxAhead ahead of the clock");
            } else if (windows.isLate(line, at, time.closedUpTo(), line.sentUpTo)) {
                refusals.refuse(
                        row,
                        RejectedRow.Reason.LATE,
                        "Its time, " + Micros.toInstant(at) + ", is in a window that has closed. Event time is "
                                + Micros.toInstant(time.now()));
            } else {
                add(line, at, rows.row(row), lacking);
            }
        }
    }

    /** Many windows that fall due at once, and a flush, are sent a few at a time. */
    private void catchUp(StoredTimeline line) {
        if (line.listedAt <= time.closedUpTo()) {
            sendDue(line, time.closedUpTo());
        }
        if (!line.isEmpty() && line.serial < counters.get(Counter.FLUSH_BEFORE)) {
            flush(line);
        }
    }

    private void add(StoredTimeline line, long at, Batch row, BitSet lacking) {
        long fresh = counters.get(Counter.NEXT_SERIAL);
        line.serial = line.isEmpty() ? fresh : line.serial;
        long place = windows.placeFor(line, at, new Windows.Groups() {
            @Override
            public long open() {
                return fresh;
            }

            @Override
            public long join(long earlier, long later) {
                joinParts(part(line, earlier), part(line, later));
                return earlier;
            }
        });
        long id = line.id(place);
        StoredGroup part = id == fresh ? groups.newGroup(Space.GROUP.key(line.name, id)) : part(line, id);
        part.rowTime = at;
        time.noteRow(at);
        groups.add(part, row, lacking, state.now());
        if (line.totals != null) {
            line.totals.noteChange(line.start(place));
        }
        if (id == fresh) {
            list(line);
        }
        if (windows.endWithRows()) {
            send(line, line.start(place), line.start(place), ClosedBy.WINDOW);
        } else if (state.rules.emit() == 0) {
            send(line, line.start(place), line.start(place), ClosedBy.OPEN);
        } else if (state.rules.emit() != ClosingRules.NEVER) {
            state.deadlines.noteChange(part, state.now());
        }
    }

    private void joinParts(StoredGroup earlier, StoredGroup later) {
        earlier.loaded().absorb(later.loaded());
        earlier.removePieces();
        groups.markChanged(earlier);
        groups.drop(later);
    }

    private void list(StoredTimeline line) {
        long due = windows.nextDue(line, line.sentUpTo);
        if (line.isEmpty() && (due == Long.MAX_VALUE || due <= time.closedUpTo() || line.sentUpTo == Micros.NONE)) {
            line.sentUpTo = Micros.NONE;
            unlist(line);
        } else if (due < line.listedAt) {
            unlist(line);
            // Of windows that are due together, the one that had its first row first comes first.
            long serial = line.isEmpty() ? line.serial : line.id(line.first());
            if (reading != null) {
                reading.add(due - Micros.NONE, serial, line.name);
            } else {
                DueIndex.Kind.DUE.add(state.entries, counters, due - Micros.NONE, serial, line.name);
            }
            line.listedAt = due;
            line.listedSerial = serial;
            firstDue = Math.min(firstDue, due);
        }
    }

    private void unlist(StoredTimeline line) {
        if (line.listedAt != Long.MAX_VALUE) {
            state.entries.remove(Space.DUE.key(line.listedAt - Micros.NONE, line.listedSerial));
        }
        line.listedAt = Long.MAX_VALUE;
    }

    /** Sends some of the windows that are due. It has to be the first thing that a change does. */
    void closeDue() {
        DueIndex index = new DueIndex(state.entries, counters, DueIndex.Kind.DUE, Micros.NONE, lines::fetch);
        reading = index;
        try {
            for (int looks = 0; looks < DueIndex.MOST_AT_ONCE && time.reaches(index.due(), hasOpenWindows()); looks++) {
                long due = index.due();
                sendDue(lineOf(index.take().getValue()), due);
            }
            firstDue = index.due();
        } finally {
            reading = null;
        }
    }

    /** Call it after each change. */
    void lookAhead() {
        hasDue = time.mayReach(firstDue, hasOpenWindows());
        reportAt = state.openGroups() == 0 ? ClosingRules.NEVER : time.reportDue(firstDue, hasOpenWindows());
    }

    long closingReportDue() {
        return state.openGroups() == 0 ? ClosingRules.NEVER : time.closingReportDue(firstDue, hasOpenWindows());
    }

    private boolean hasOpenWindows() {
        return state.openGroups() > 0 && !windows.endWithRows();
    }

    private void sendDue(StoredTimeline line, long upTo) {
        for (Window window = windows.endWithRows() ? null : windows.next(line, line.sentUpTo);
                window != null && window.due() <= upTo;
                window = windows.next(line, line.sentUpTo)) {
            preview(line, window, ClosedBy.WINDOW, state::finish);
            line.sentUpTo = window.due();
        }
        dropBefore(line, windows.neededFrom(windows.endWithRows() ? upTo : Math.max(line.sentUpTo, -Micros.LONGEST)));
        unlist(line);
        list(line);
    }

    private void dropBefore(StoredTimeline line, long start) {
        while (!line.isEmpty() && line.start(line.first()) < start) {
            drop(line, line.first());
        }
    }

    private void drop(StoredTimeline line, long place) {
        groups.drop(part(line, line.id(place)));
        line.remove(place);
    }

    /** Sends the windows that are due after the one time and start by the other, and tells when the last was due. */
    private long send(StoredTimeline line, long after, long lastStart, ClosedBy reason) {
        long sent = Math.max(after, line.sentUpTo);
        for (Window window = windows.next(line, sent);
                window != null && window.start() <= lastStart;
                window = windows.next(line, sent)) {
            preview(line, window, reason, state::finish);
            sent = window.due();
        }
        return sent;
    }

    private void preview(StoredTimeline line, Window window, ClosedBy reason, Consumer<FinishedGroup> finished) {
        if (!windows.overlap()) {
            part(line, line.id(line.ceiling(window.start()))).loaded().preview(window, reason, finished);
            return;
        }
        if (line.totals == null) {
            line.totals = new PartTotals(state.rules, id -> part(line, id).loaded());
        }
        line.totals.preview(line, window, reason, finished);
    }

    private void flush(StoredTimeline line) {
        if (!windows.endWithRows()) {
            send(line, Micros.NONE, Long.MAX_VALUE, ClosedBy.FLUSH);
        }
        dropBefore(line, Long.MAX_VALUE);
        line.totals = null;
        list(line);
    }

    /** Only a flush closes a part by itself, and with it those that share its windows. */
    @Override
    public void close(StoredGroup part, ClosedBy reason) {
        if (!part.group.isOpen()) {
            return;
        }
        StoredTimeline line = lineOf(part);
        if (line.listedAt <= time.closedUpTo()) {
            sendDue(line, time.closedUpTo());
        }
        if (windows.overlap()) {
            flush(line);
        } else if (part.group.isOpen()) {
            long place = placeOf(line, part);
            send(line, line.start(place), line.start(place), reason);
            drop(line, place);
            list(line);
        }
    }

    private static long placeOf(StoredTimeline line, StoredGroup part) {
        return line.floor(part.rowTime);
    }

    @Override
    public void sendChanges(StoredGroup changed) {
        if (changed.changedAt == StoredGroup.NOT_LISTED) {
            return;
        }
        StoredTimeline line = lineOf(changed);
        long first = windows.overlap() ? line.first() : placeOf(line, changed);
        long sentUpTo = Micros.NONE;
        for (long place = first;
                place != Timeline.NO_PLACE && (windows.overlap() || place == first);
                place = line.next(place)) {
            StoredGroup part = part(line, line.id(place));
            if (state.deadlines.unmark(part)) {
                groups.markChanged(part);
                sentUpTo = send(line, Math.max(sentUpTo, line.start(place)), line.start(place), ClosedBy.OPEN);
            }
        }
    }

    /** A window is the share of its last part. Where rows end windows, only the latest one's is open. */
    @Override
    public void show(StoredGroup part, Consumer<FinishedGroup> shown) {
        StoredTimeline line = lineOf(part);
        if (windows.endWithRows() && line.id(line.last()) != part.serial) {
            return;
        }
        long place = placeOf(line, part);
        long start = line.start(place);
        long nextStart = line.next(place) == Timeline.NO_PLACE ? Long.MAX_VALUE : line.start(line.next(place));
        for (Window window = windows.next(line, Math.max(start, line.sentUpTo));
                window != null && window.start() <= start && window.due() <= nextStart;
                window = windows.next(line, window.due())) {
            preview(line, window, ClosedBy.OPEN, shown);
        }
    }

    @Override
    public List<StoredGroup> groupsOf(byte[] key) {
        StoredTimeline line = lineOf(Space.nameIn(key, 0));
        List<StoredGroup> parts = new ArrayList<>();
        for (long place = windows.endWithRows() ? line.last() : line.first();
                place != Timeline.NO_PLACE;
                place = line.next(place)) {
            parts.add(part(line, line.id(place)));
        }
        return parts;
    }
}
