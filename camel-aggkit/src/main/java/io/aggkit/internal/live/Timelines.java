package io.aggkit.internal.live;

import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.KeyHash;
import io.aggkit.internal.state.StateCache;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenCustomHashMap;
import java.util.ArrayList;
import java.util.List;

/** The timelines, by the name of their key. Those that were used last are kept as objects. */
final class Timelines {
    private final Entries entries;
    private final StateCache.Budget.Share share;
    private final Object2ObjectLinkedOpenCustomHashMap<byte[], StoredTimeline> decoded =
            new Object2ObjectLinkedOpenCustomHashMap<>(new KeyHash());
    private final List<StoredTimeline> inChange = new ArrayList<>();
    private long decodedBytes;

    Timelines(Entries entries, StateCache cache) {
        this.entries = entries;
        this.share = cache.decoded.newShare();
    }

    /** Reads ahead those that are not at hand. */
    void fetch(List<byte[]> names) {
        entries.fetch(() -> names.stream()
                .filter(name -> !decoded.containsKey(name))
                .map(name -> StoredTimeline.keyOf(name, 0))
                .toList());
    }

    /** The timeline, which may be empty, and is then part of the change. */
    StoredTimeline of(byte[] name) {
        StoredTimeline line = decoded.getAndMoveToLast(name);
        if (line == null) {
            line = new StoredTimeline(entries, name);
            line.read();
            decoded.put(name, line);
        }
        if (!line.isInChange) {
            line.isInChange = true;
            inChange.add(line);
        }
        return line;
    }

    /** Writes those of the change so far to their entries, and lets go of objects for which there is no room. */
    void save() {
        for (StoredTimeline line : inChange) {
            line.isInChange = false;
            line.save();
            decodedBytes += line.bytes() - line.countedBytes;
            line.countedBytes = line.bytes();
            if (line.isEmpty()) {
                decodedBytes -= decoded.remove(line.name).countedBytes;
            }
        }
        inChange.clear();
        share.set(decodedBytes);
        while (decoded.size() > 1 && share.isOver()) {
            decodedBytes -= decoded.removeFirst().countedBytes;
            share.set(decodedBytes);
        }
    }

    boolean takeTooMuch() {
        return share.isOver();
    }

    /** Forgets all objects, as after a change that does not count. */
    void forget() {
        decoded.clear();
        inChange.clear();
        decodedBytes = 0;
        share.set(0);
    }
}
