package io.aggkit.internal.live;

import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.live.Counters.Counter;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.KeyHash;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StoredValue;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenCustomHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The open groups, by key. Those that were used last are kept as objects. */
final class GroupTable {
    private static final int MOST_UNSAVED_ROWS = 64;

    private final StoredGroup.Context context;
    private final ClosingRules rules;
    private final Entries entries;
    private final Counters counters;
    private final Deadlines deadlines;
    private final Consumer<FinishedGroup> finished;
    private final StateCache.Budget.Share share;
    private final Object2ObjectLinkedOpenCustomHashMap<byte[], StoredGroup> decoded =
            new Object2ObjectLinkedOpenCustomHashMap<>(new KeyHash());
    private final List<StoredGroup> inChange = new ArrayList<>();
    private long decodedBytes;
    private boolean changeIsSavedInPart;
    private boolean hasUnsavedRows;

    /** A group that had rows in no entry when the change first used it. */
    private final List<StoredGroup> unsavedBefore = new ArrayList<>();

    GroupTable(
            StoredGroup.Context context,
            Counters counters,
            Deadlines deadlines,
            StateCache cache,
            Consumer<FinishedGroup> finished) {
        this.context = context;
        this.rules = context.rules();
        this.entries = context.entries();
        this.counters = counters;
        this.deadlines = deadlines;
        this.finished = finished;
        this.share = cache.decoded.newShare();
    }

    static byte[] keyOf(StoredKey key) {
        return Space.GROUP.key(key.toBytes());
    }

    static byte[] keyOf(@Nullable Keys keys, int row) {
        return keyOf(keys == null ? StoredKey.EMPTY : StoredKey.of(keys, row));
    }

    /** Reads ahead the groups that are not at hand. */
    void fetch(List<byte[]> keys) {
        entries.fetch(
                () -> keys.stream().filter(key -> !decoded.containsKey(key)).toList());
    }

    /** The group, which is then part of the change. Null if none is open. */
    @Nullable
    StoredGroup find(byte[] key) {
        StoredGroup group = decoded.getAndMoveToLast(key);
        StoredValue head = group == null ? entries.get(key) : null;
        if (head != null) {
            group = StoredGroup.read(context, key, head);
            decoded.put(key, group);
        }
        if (group != null && !group.isInChange) {
            join(group);
        }
        return group;
    }

    private void join(StoredGroup group) {
        group.isInChange = true;
        inChange.add(group);
        if (group.unsavedRows > 0) {
            unsavedBefore.add(group);
        }
    }

    /** A group that is open once it has a row. It gets the next serial then. */
    StoredGroup newGroup(byte[] key) {
        return new StoredGroup(context, key, new OpenGroup(rules));
    }

    /** Adds a prepared row. */
    void add(StoredGroup stored, Batch row, BitSet lacking, long now) {
        boolean wasOpen = stored.group.isOpen();
        long began = stored.group.began;
        stored.add(row, lacking, now, finished);
        if (wasOpen && stored.group.size <= 1) {
            remove(stored, began);
        }
        if (stored.group.size == 1) {
            open(stored);
        }
    }

    /** See {@link LivePlan#addsRowsAtOnce}. */
    void addAll(StoredGroup stored, Batch rows, BitSet lacking, long now) {
        boolean wasOpen = stored.group.isOpen();
        stored.addAll(rows, lacking, now, finished);
        if (!wasOpen) {
            open(stored);
        }
    }

    private void open(StoredGroup stored) {
        stored.serial = counters.add(Counter.NEXT_SERIAL, 1);
        counters.add(Counter.OPEN_GROUPS, 1);
        deadlines.begin(stored);
        decoded.put(stored.key, stored);
        stored.unsavedRows = 0;
        if (!stored.isInChange) {
            join(stored);
        }
        // Its entry in the index must not be without it.
        stored.unsavedRows = MOST_UNSAVED_ROWS;
    }

    /** Takes in a group that was stored in another way. */
    void restore(StoredKey key, OpenGroup group) {
        open(new StoredGroup(context, keyOf(key), group));
    }

    /** Has the group saved with the change. */
    void markChanged(StoredGroup stored) {
        stored.unsavedRows = MOST_UNSAVED_ROWS;
    }

    void close(StoredGroup stored, ClosedBy reason) {
        stored.loaded().close(reason, finished);
        remove(stored, stored.group.began);
    }

    /** Forgets a group whose rows have been sent, or are in another. */
    void drop(StoredGroup stored) {
        stored.group.drop();
        remove(stored, stored.group.began);
    }

    private void remove(StoredGroup stored, long began) {
        deadlines.end(stored, began);
        stored.removePieces();
        entries.remove(stored.key);
        forget(stored);
        if (counters.add(Counter.OPEN_GROUPS, -1) == 1) {
            counters.set(Counter.HAS_FORMAT_ONE_GROUPS, 0);
        }
    }

    private void forget(StoredGroup stored) {
        decoded.remove(stored.key, stored);
        decodedBytes -= stored.countedBytes;
        stored.countedBytes = 0;
    }

    /**
     * Writes the groups of the change so far to their entries, and lets go of objects for which there is no room.
     *
     * @param mayDefer whether a group may keep a few rows to itself, since the store is the heap and the change is done
     */
    void save(boolean mayDefer) {
        for (StoredGroup stored : inChange) {
            stored.isInChange = false;
            if (stored.group.isOpen()) {
                if (stored.unsavedRows >= (mayDefer ? MOST_UNSAVED_ROWS : 1)) {
                    stored.save();
                }
                hasUnsavedRows |= stored.unsavedRows > 0;
                decodedBytes += stored.bytes() - stored.countedBytes;
                stored.countedBytes = stored.bytes();
            }
        }
        changeIsSavedInPart |= !inChange.isEmpty();
        inChange.clear();
        share.set(decodedBytes);
        // The last one stays, however large: reading it for each row would cost as much as it is large.
        while (decoded.size() > 1 && share.isOver()) {
            StoredGroup oldest = decoded.removeFirst();
            if (oldest.unsavedRows > 0) {
                unsavedBefore.add(oldest);
                oldest.save();
            }
            decodedBytes -= oldest.countedBytes;
            oldest.countedBytes = 0;
            share.set(decodedBytes);
        }
    }

    boolean takesTooMuch() {
        return share.isOver();
    }

    boolean hasUnsavedRows() {
        return hasUnsavedRows;
    }

    /** Has the groups that keep rows to themselves saved with the change. */
    void saveAll() {
        decoded.values().stream().filter(stored -> stored.unsavedRows > 0).forEach(this::join);
        save(false);
        hasUnsavedRows = false;
    }

    void commit() {
        changeIsSavedInPart = false;
        unsavedBefore.clear();
    }

    /** Forgets what the change has made of groups, and gives those that cannot be read back as they were. */
    List<StoredGroup> rollBack() {
        List<StoredGroup> spoilt = List.copyOf(unsavedBefore);
        inChange.forEach(this::forget);
        if (changeIsSavedInPart) {
            decoded.values().stream()
                    .filter(stored -> stored.unsavedRows == 0)
                    .toList()
                    .forEach(this::forget);
        }
        spoilt.forEach(this::forget);
        share.set(decodedBytes);
        inChange.clear();
        commit();
        return spoilt;
    }

    /** Ends a group as a fault, since it may hold a part of a row. */
    void spoil(StoredGroup spoilt, Throwable cause) {
        String fault = "Adding a row to this group was broken off by " + cause + ", so it may hold a part of that row";
        StoredGroup stored = find(spoilt.key);
        if (stored != null) {
            StoredGroup fullest = spoilt.group.isOpen() ? spoilt : stored;
            fullest.loaded().close(ClosedBy.RULE, group -> finished.accept(group.with(group.row(), fault)));
            drop(stored);
        }
    }

    void release() {
        share.set(0);
    }
}
