package io.aggkit.internal.live;

import io.aggkit.internal.live.Counters.Counter;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the groups that time or a flush closes, in the order in which they fall due. All are in an index by when they
 * began. A row does not move its group there: one that is not idle when it first could be goes into a second index,
 * by its last row, and moves on in that one only when it is looked at.
 */
final class Deadlines {
    private static final int MOST_AT_ONCE = 1024;

    private final ClosingRules rules;
    private final Entries entries;
    private final Counters counters;

    /** No group falls due before this time. Any thread may read it. */
    volatile long next = Long.MIN_VALUE;

    Deadlines(ClosingRules rules, Entries entries, Counters counters) {
        this.rules = rules;
        this.entries = entries;
        this.counters = counters;
    }

    void begin(StoredGroup stored) {
        entries.put(Space.BEGAN.key(stored.group.began, stored.serial), StoredValue.of(stored.key));
        stored.watchedAt = StoredGroup.UNWATCHED;
        long deadline = stored.group.deadline();
        if (deadline < next) {
            next = deadline;
        }
    }

    void end(StoredGroup stored, long began) {
        entries.remove(Space.BEGAN.key(began, stored.serial));
        unwatch(stored);
    }

    private void unwatch(StoredGroup stored) {
        if (stored.watchedAt != StoredGroup.UNWATCHED) {
            entries.remove(Space.TOUCHED.key(stored.watchedAt, stored.serial));
        }
    }

    /** Null unless it is due. */
    @Nullable
    ClosedBy reasonToClose(StoredGroup stored, long now) {
        if (stored.group.deadline() <= now) {
            return stored.group.reasonAtDeadline();
        }
        return stored.serial < counters.get(Counter.FLUSH_BEFORE) ? ClosedBy.FLUSH : null;
    }

    /** The time and the serial of the group that began first. Call it outside a change. */
    Optional<byte[]> oldest() {
        return counters.get(Counter.OPEN_GROUPS) == 0
                ? Optional.empty()
                : Optional.ofNullable(
                        new Index(Space.BEGAN, Counter.OLDEST_TIME, Counter.OLDEST_SERIAL, 0, null).first());
    }

    /** Closes some of the groups that are due. It has to be the first thing that a change does. */
    void closeDue(GroupTable groups, long now) {
        Index byAge = new Index(Space.BEGAN, Counter.OLDEST_TIME, Counter.OLDEST_SERIAL, rules.age(), groups);
        Index unwatched =
                new Index(Space.BEGAN, Counter.UNWATCHED_TIME, Counter.UNWATCHED_SERIAL, rules.idle(), groups);
        Index watched = new Index(Space.TOUCHED, Counter.WATCHED_TIME, Counter.WATCHED_SERIAL, rules.idle(), groups);
        for (int looks = 0; looks < MOST_AT_ONCE && counters.get(Counter.OPEN_GROUPS) > 0; looks++) {
            Index earliest =
                    Stream.of(byAge, unwatched, watched).min(Index::compareTo).orElseThrow();
            long due = earliest.due();
            if (due > now && !byAge.isBeingFlushed()) {
                next = due;
                return;
            }
            Index index = due <= now ? earliest : byAge;
            Map.Entry<byte[], byte[]> entry = index.take();
            StoredGroup stored = groups.find(entry.getValue());
            if (stored == null || stored.serial != Space.numberIn(entry.getKey(), 1)) {
                continue;
            }
            if (index == byAge || stored.group.deadline() <= due) {
                groups.close(stored, Objects.requireNonNull(reasonToClose(stored, now)));
            } else {
                unwatch(stored);
                stored.watchedAt = stored.group.touched;
                watched.add(Space.TOUCHED.key(stored.watchedAt, stored.serial), stored.key);
                groups.markChanged(stored);
            }
        }
        next = counters.get(Counter.OPEN_GROUPS) > 0 ? Long.MIN_VALUE : ClosingRules.NEVER;
    }

    /** Reads an index on from a stored place, and moves that. */
    private final class Index implements Comparable<Index> {
        private final Space space;
        private final Counter time;
        private final Counter serial;
        private final long span;
        private final @Nullable GroupTable groups;
        private final NavigableMap<byte[], byte[]> ahead = new TreeMap<>(Arrays::compareUnsigned);
        private byte @Nullable [] unread;
        private int readAtOnce = 2;
        private int readSoFar;

        /** @param span how long after its time an entry falls due */
        Index(Space space, Counter time, Counter serial, long span, @Nullable GroupTable groups) {
            this.space = space;
            this.time = time;
            this.serial = serial;
            this.span = span;
            this.groups = groups;
            this.unread = space.key(counters.get(time), counters.get(serial));
        }

        byte @Nullable [] first() {
            byte[] from = unread;
            if (from != null && (ahead.isEmpty() || Arrays.compareUnsigned(ahead.firstKey(), from) >= 0)) {
                List<Map.Entry<byte[], byte[]>> read = entries.scan(from, readAtOnce);
                read.forEach(entry -> ahead.put(entry.getKey(), entry.getValue()));
                byte[] last = read.size() < readAtOnce
                        ? null
                        : read.get(read.size() - 1).getKey();
                unread = last == null ? null : space.key(Space.numberIn(last, 0), Space.numberIn(last, 1) + 1);
                if (groups != null && readAtOnce > 2) {
                    groups.fetch(read.stream().map(Map.Entry::getValue).toList());
                }
                readSoFar += readAtOnce;
                readAtOnce = Math.max(2, Math.min(MOST_AT_ONCE - readSoFar, 4 * readAtOnce));
                if (!ahead.isEmpty()) {
                    // What is gone before it need not be passed again.
                    moveTo(ahead.firstKey(), 0);
                }
            }
            return ahead.isEmpty() ? null : ahead.firstKey();
        }

        private void moveTo(byte[] key, int past) {
            counters.set(time, Space.numberIn(key, 0));
            counters.set(serial, Space.numberIn(key, 1) + past);
        }

        long due() {
            byte[] first = span == ClosingRules.NEVER ? null : first();
            return first == null ? ClosingRules.NEVER : Space.numberIn(first, 0) + span;
        }

        boolean isBeingFlushed() {
            byte[] first = counters.get(Counter.FLUSH_BEFORE) > 0 ? first() : null;
            if (first == null || Space.numberIn(first, 1) >= counters.get(Counter.FLUSH_BEFORE)) {
                counters.set(Counter.FLUSH_BEFORE, 0);
            }
            return counters.get(Counter.FLUSH_BEFORE) > 0;
        }

        @Override
        public int compareTo(Index other) {
            int order = Long.compare(due(), other.due());
            return order != 0 || due() == ClosingRules.NEVER
                    ? order
                    : Long.compare(Space.numberIn(ahead.firstKey(), 1), Space.numberIn(other.ahead.firstKey(), 1));
        }

        Map.Entry<byte[], byte[]> take() {
            Map.Entry<byte[], byte[]> first = ahead.pollFirstEntry();
            moveTo(first.getKey(), 1);
            return first;
        }

        void add(byte[] key, byte[] group) {
            entries.put(key, StoredValue.of(group));
            ahead.put(key, group);
            if (Arrays.compareUnsigned(key, space.key(counters.get(time), counters.get(serial))) < 0) {
                moveTo(key, 0);
            }
        }
    }
}
