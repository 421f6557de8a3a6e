package io.aggkit.internal.live;

import io.aggkit.internal.live.Counters.Counter;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the groups that the clock or a flush closes or sends, in the order in which they fall due. All are in an index by when they
 * began. A row does not move its group there: one that is not idle when it first could be goes into a second index,
 * by its last row, and moves on in that one only when it is looked at.
 */
final class Deadlines {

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
        stored.watchedAt = StoredGroup.NOT_LISTED;
        long deadline = stored.group.deadline();
        if (deadline < next) {
            next = deadline;
        }
    }

    void end(StoredGroup stored, long began) {
        entries.remove(Space.BEGAN.key(began, stored.serial));
        unwatch(stored);
        unmark(stored);
    }

    /** Has the group sent once {@code emit} has passed. */
    void noteChange(StoredGroup stored, long now) {
        if (stored.changedAt == StoredGroup.NOT_LISTED) {
            stored.changedAt = now;
            DueIndex.Kind.CHANGED.add(entries, counters, now, stored.serial, stored.key);
            if (now + rules.emit() < next) {
                next = now + rules.emit();
            }
        }
    }

    /** Whether the group had a change that was not sent. */
    boolean unmark(StoredGroup stored) {
        boolean wasChanged = stored.changedAt != StoredGroup.NOT_LISTED;
        if (wasChanged) {
            entries.remove(Space.CHANGED.key(stored.changedAt, stored.serial));
        }
        stored.changedAt = StoredGroup.NOT_LISTED;
        return wasChanged;
    }

    private void unwatch(StoredGroup stored) {
        if (stored.watchedAt != StoredGroup.NOT_LISTED) {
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
                : Optional.ofNullable(new DueIndex(entries, counters, DueIndex.Kind.OLDEST, 0, keys -> {}).first());
    }

    /** Closes some of the groups that are due. It has to be the first thing that a change does. */
    void closeDue(GroupTable groups, Grouping grouping, long now) {
        DueIndex byAge = new DueIndex(entries, counters, DueIndex.Kind.OLDEST, rules.age(), groups::fetch);
        DueIndex unwatched = new DueIndex(entries, counters, DueIndex.Kind.UNWATCHED, rules.idle(), groups::fetch);
        DueIndex watched = new DueIndex(entries, counters, DueIndex.Kind.WATCHED, rules.idle(), groups::fetch);
        DueIndex changed = new DueIndex(entries, counters, DueIndex.Kind.CHANGED, rules.emit(), groups::fetch);
        for (int looks = 0; looks < DueIndex.MOST_AT_ONCE && counters.get(Counter.OPEN_GROUPS) > 0; looks++) {
            DueIndex earliest = Stream.of(byAge, unwatched, watched, changed)
                    .min(DueIndex::compareTo)
                    .orElseThrow();
            long due = earliest.due();
            if (due > now && !isFlushing(byAge)) {
                next = due;
                return;
            }
            DueIndex index = due <= now ? earliest : byAge;
            Map.Entry<byte[], byte[]> entry = index.take();
            StoredGroup stored = groups.find(entry.getValue());
            if (stored == null || stored.serial != Space.numberIn(entry.getKey(), 1)) {
                continue;
            }
            if (index == changed) {
                grouping.sendChanges(stored);
            } else if (index == byAge || stored.group.deadline() <= due) {
                grouping.close(stored, Objects.requireNonNull(reasonToClose(stored, now)));
            } else {
                unwatch(stored);
                stored.watchedAt = stored.group.touched;
                watched.add(stored.watchedAt, stored.serial, stored.key);
                groups.markChanged(stored);
            }
        }
        next = counters.get(Counter.OPEN_GROUPS) > 0 ? Long.MIN_VALUE : ClosingRules.NEVER;
    }

    private boolean isFlushing(DueIndex byAge) {
        byte[] first = counters.get(Counter.FLUSH_BEFORE) > 0 ? byAge.first() : null;
        if (first == null || Space.numberIn(first, 1) >= counters.get(Counter.FLUSH_BEFORE)) {
            counters.set(Counter.FLUSH_BEFORE, 0);
        }
        return counters.get(Counter.FLUSH_BEFORE) > 0;
    }
}
