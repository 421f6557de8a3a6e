package io.aggkit.internal.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The open groups of one name, by key and by deadline. The rows of a message count wholly or not at all. */
public final class OpenGroups {
    private static final int STALE_ALARMS_TOLERATED = 1024;

    private final ClosingRules rules;
    private final int maxGroups;
    private final Map<StoredKey, UndoableGroup> groups = new HashMap<>();
    /** An alarm is not moved when a row puts its deadline off; it is set again when it rings. */
    private final PriorityQueue<Alarm> alarms =
            new PriorityQueue<>(Comparator.comparingLong(Alarm::time).thenComparingLong(Alarm::serial));
    /** What each key that the current message touched had before it; empty if it had no group. */
    private final Map<StoredKey, Optional<UndoableGroup>> before = new LinkedHashMap<>();

    private long nextSerial;
    private boolean joinsFormatOne;

    private record Alarm(long time, long serial, UndoableGroup owner) {}

    public OpenGroups(ClosingRules rules) {
        this.rules = rules;
        this.maxGroups = rules.plan().maxGroups();
    }

    public int size() {
        return groups.size();
    }

    /** @param undoable whether {@link #undoMessage} may be called for this row's message */
    public void add(Batch row, long now, boolean undoable, Consumer<FinishedGroup> finished) {
        if (rules.plan().standsAlone(row, 0)) {
            OpenGroup.passAlone(rules, row, finished);
            return;
        }
        StoredKey key = keyOf(row);
        UndoableGroup known = groups.get(key);
        if (undoable && before.putIfAbsent(key, Optional.ofNullable(known)) == null && known != null) {
            known.mark();
        }
        UndoableGroup target = known != null ? known : new UndoableGroup(key, new OpenGroup(rules), rules);
        target.add(row, now, undoable, finished);
        if (!target.group.isOpen()) {
            groups.remove(key);
        } else if (known == null) {
            open(target);
        } else if (target.group.size() == 1) {
            target.serial = nextSerial++;
        }
    }

    /** Lets a row find the open group of its key as format 1 spelled it. */
    public void joinFormatOne() {
        joinsFormatOne = true;
    }

    private StoredKey keyOf(Batch row) {
        StoredKey key = rules.plan().keyOf(row, 0);
        if (!joinsFormatOne || groups.containsKey(key)) {
            return key;
        }
        StoredKey earlier = rules.plan().formatOneKeyOf(row, 0);
        return groups.containsKey(earlier) ? earlier : key;
    }

    /** @throws TooManyGroups if the message has opened more groups than are allowed */
    public void requireRoom(int openBefore) {
        if (groups.size() > maxGroups && groups.size() > openBefore) {
            throw new TooManyGroups(maxGroups);
        }
    }

    /** Ends the row's group as a fault, since it may hold a part of the row. */
    public void spoil(Batch row, Error cause, Consumer<FinishedGroup> finished) {
        UndoableGroup spoilt = groups.remove(keyOf(row));
        if (spoilt != null) {
            String fault =
                    "Adding a row to this group was broken off by " + cause + ", so it may hold a part of that row";
            spoilt.group.close(
                    ClosedBy.RULE,
                    group -> finished.accept(
                            new FinishedGroup(group.key(), group.size(), group.closedBy(), group.row(), fault)));
        }
    }

    public boolean isFull() {
        return groups.size() >= maxGroups;
    }

    private void open(UndoableGroup group) {
        group.serial = nextSerial++;
        groups.put(group.key, group);
        setAlarm(group);
    }

    private void setAlarm(UndoableGroup group) {
        if (group.group.deadline() != ClosingRules.NEVER) {
            alarms.add(new Alarm(group.group.deadline(), group.serial, group));
        }
    }

    public void endMessage() {
        if (!before.isEmpty()) {
            before.clear();
        }
        if (alarms.size() > 2 * groups.size() + STALE_ALARMS_TOLERATED) {
            alarms.clear();
            groups.values().forEach(this::setAlarm);
        }
    }

    public void undoMessage() {
        before.forEach((key, earlier) -> {
            groups.remove(key);
            earlier.ifPresent(group -> {
                group.undo();
                groups.put(key, group);
            });
        });
        endMessage();
    }

    /** The key of the group whose deadline passed first, or null. */
    public @Nullable StoredKey nextDue(long now) {
        for (Alarm alarm = alarms.peek(); alarm != null && alarm.time <= now; alarm = alarms.peek()) {
            UndoableGroup owner = alarms.remove().owner;
            if (groups.get(owner.key) == owner) {
                if (owner.group.deadline() <= alarm.time) {
                    return owner.key;
                }
                setAlarm(owner);
            }
        }
        return null;
    }

    /** No group falls due before this time. */
    public long nextAlarm() {
        Alarm next = alarms.peek();
        return next == null || groups.isEmpty() ? ClosingRules.NEVER : next.time;
    }

    public boolean has(StoredKey key) {
        return groups.containsKey(key);
    }

    public OpenGroup get(StoredKey key) {
        UndoableGroup known = groups.get(key);
        if (known == null) {
            throw new AggkitException("The journal closes a group that is not open");
        }
        return known.group;
    }

    public void close(StoredKey key, ClosedBy reason, Consumer<FinishedGroup> finished) {
        get(key).close(reason, finished);
        groups.remove(key);
    }

    /** In the order in which the groups began. */
    public List<StoredKey> keys() {
        return groups.values().stream()
                .sorted(Comparator.comparingLong(group -> group.serial))
                .map(group -> group.key)
                .toList();
    }

    public OptionalLong oldestBegan() {
        return groups.values().stream().mapToLong(known -> known.group.began()).min();
    }

    /** Takes back a stored group. They come in the order in which they began. */
    public void restore(StoredKey key, OpenGroup group) {
        open(new UndoableGroup(key, group, rules));
    }
}
