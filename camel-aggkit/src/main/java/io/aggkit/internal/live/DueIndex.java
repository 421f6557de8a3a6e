package io.aggkit.internal.live;

import io.aggkit.internal.live.Counters.Counter;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads an ordered space on from a stored place, and moves that. An entry's key is a time and a serial. */
final class DueIndex implements Comparable<DueIndex> {
    /** How many entries one change should take. */
    static final int MOST_AT_ONCE = 1024;

    private final Entries entries;
    private final Counters counters;
    private final Kind kind;
    private final long span;
    private final Consumer<List<byte[]>> readAhead;
    private final NavigableMap<byte[], byte[]> ahead = new TreeMap<>(Arrays::compareUnsigned);
    private byte @Nullable [] unread;
    private int readAtOnce = 2;
    private int readSoFar;

    /** A space, and the counters of a place in it. */
    record Kind(Space space, Counter time, Counter serial) {
        static final Kind OLDEST = new Kind(Space.BEGAN, Counter.OLDEST_TIME, Counter.OLDEST_SERIAL);
        static final Kind UNWATCHED = new Kind(Space.BEGAN, Counter.UNWATCHED_TIME, Counter.UNWATCHED_SERIAL);
        static final Kind WATCHED = new Kind(Space.TOUCHED, Counter.WATCHED_TIME, Counter.WATCHED_SERIAL);
        static final Kind CHANGED = new Kind(Space.CHANGED, Counter.CHANGED_TIME, Counter.CHANGED_SERIAL);
        static final Kind DUE = new Kind(Space.DUE, Counter.DUE_TIME, Counter.DUE_SERIAL);

        byte[] place(Counters counters) {
            return space.key(counters.get(time), counters.get(serial));
        }

        private void moveTo(Counters counters, byte[] key, int past) {
            counters.set(time, Space.numberIn(key, 0));
            counters.set(serial, Space.numberIn(key, 1) + past);
        }

        /** Adds an entry while the index is not being read, and gives its key. */
        byte[] add(Entries entries, Counters counters, long at, long number, byte[] value) {
            byte[] key = space.key(at, number);
            entries.put(key, StoredValue.of(value));
            if (Arrays.compareUnsigned(key, place(counters)) < 0) {
                moveTo(counters, key, 0);
            }
            return key;
        }
    }

    /**
     * It does not see what the change has done before.
     *
     * @param span how long after its time an entry falls due
     * @param readAhead is shown the values that are about to be taken
     */
    DueIndex(Entries entries, Counters counters, Kind kind, long span, Consumer<List<byte[]>> readAhead) {
        this.entries = entries;
        this.counters = counters;
        this.kind = kind;
        this.span = span;
        this.readAhead = readAhead;
        this.unread = kind.place(counters);
    }

    byte @Nullable [] first() {
        byte[] from = unread;
        if (from != null && (ahead.isEmpty() || Arrays.compareUnsigned(ahead.firstKey(), from) >= 0)) {
            List<Map.Entry<byte[], byte[]>> read = entries.scan(from, readAtOnce);
            read.forEach(entry -> ahead.put(entry.getKey(), entry.getValue()));
            byte[] last =
                    read.size() < readAtOnce ? null : read.get(read.size() - 1).getKey();
            unread = last == null ? null : kind.space.key(Space.numberIn(last, 0), Space.numberIn(last, 1) + 1);
            if (readAtOnce > 2) {
                readAhead.accept(read.stream().map(Map.Entry::getValue).toList());
            }
            readSoFar += readAtOnce;
            readAtOnce = Math.max(2, Math.min(MOST_AT_ONCE - readSoFar, 4 * readAtOnce));
            if (!ahead.isEmpty()) {
                // What is gone before it need not be passed again.
                kind.moveTo(counters, ahead.firstKey(), 0);
            }
        }
        return ahead.isEmpty() ? null : ahead.firstKey();
    }

    long due() {
        byte[] first = span == ClosingRules.NEVER ? null : first();
        return first == null ? ClosingRules.NEVER : Space.numberIn(first, 0) + span;
    }

    @Override
    public int compareTo(DueIndex other) {
        int order = Long.compare(due(), other.due());
        return order != 0 || due() == ClosingRules.NEVER
                ? order
                : Long.compare(Space.numberIn(ahead.firstKey(), 1), Space.numberIn(other.ahead.firstKey(), 1));
    }

    /** Moves past the first entry, which stays in the store. */
    Map.Entry<byte[], byte[]> take() {
        Map.Entry<byte[], byte[]> first = ahead.pollFirstEntry();
        kind.moveTo(counters, first.getKey(), 1);
        return first;
    }

    void add(long time, long serial, byte[] value) {
        ahead.put(kind.add(entries, counters, time, serial, value), value);
    }
}
