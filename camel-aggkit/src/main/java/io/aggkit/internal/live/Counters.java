package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import java.util.Arrays;

/** The numbers that a name or a partition keeps beside its entries. They are part of each change. */
public final class Counters {
    private static final byte[] KEY = Space.META.key(0);

    /** The ordinals are stored: add new ones at the end only. */
    public enum Counter {
        /** The time of the last change. */
        TIME,
        NEXT_SERIAL,
        OPEN_GROUPS,
        /** The groups with a lower serial are being flushed. */
        FLUSH_BEFORE,
        /** No open group is before this place in {@link Space#BEGAN}. */
        OLDEST_TIME,
        OLDEST_SERIAL,
        /** Each open group before this place in {@link Space#BEGAN} is in {@link Space#TOUCHED}. */
        UNWATCHED_TIME,
        UNWATCHED_SERIAL,
        /** Nothing is before this place in {@link Space#TOUCHED}. */
        WATCHED_TIME,
        WATCHED_SERIAL,
        /** The number of the first group that waits, and that of the next to close. */
        DELIVERED,
        CLOSED,
        ROWS_WAITING,
        /** When the last identity of format 1 was stored, or 0. */
        LAST_OF_FORMAT_ONE,
        /** 1 while groups of format 1 may be open. */
        HAS_FORMAT_ONE_GROUPS,
        /** On Kafka: a hash of the topic of rows, and the first offset that is not in the state. */
        TOPIC,
        NEXT_OFFSET,
        /** On Kafka: 1 while the topic of the definition says that a flush goes on. */
        FLUSH_ANNOUNCED,
        /** Nothing is before this place in {@link Space#CHANGED}. */
        CHANGED_TIME,
        CHANGED_SERIAL,
        /** Nothing is before this place in {@link Space#DUE}. */
        DUE_TIME,
        DUE_SERIAL,
        /** These count from {@link Micros#NONE}: see {@link EventTime}. */
        EVENT_TIME,
        CLOSED_UP_TO,
        LATEST_TIME,
        /** The place of the next row, where windows overlap. */
        NEXT_ROW
    }

    private final Entries entries;
    private final long[] values = new long[Counter.values().length];
    private final long[] committed;
    private boolean changed;

    Counters(Entries entries) {
        this.entries = entries;
        StoredValue stored = entries.get(KEY);
        if (stored != null) {
            Decoder in = stored.decoder();
            Arrays.setAll(values, place -> in.hasMore() ? in.readLong() : 0);
        }
        this.committed = values.clone();
    }

    public long get(Counter counter) {
        return values[counter.ordinal()];
    }

    public void set(Counter counter, long value) {
        changed |= values[counter.ordinal()] != value;
        values[counter.ordinal()] = value;
    }

    /** Gives the value before. */
    public long add(Counter counter, long amount) {
        long before = get(counter);
        set(counter, before + amount);
        return before;
    }

    /** @param stores false where they are never read again */
    void save(long now, boolean stores) {
        if (changed || entries.hasChanges()) {
            set(Counter.TIME, now);
            if (stores) {
                entries.put(KEY, out -> {
                    int used = values.length;
                    while (values[used - 1] == 0 && used > 1) {
                        used--;
                    }
                    for (int place = 0; place < used; place++) {
                        out.writeLong(values[place]);
                    }
                });
            }
        }
    }

    void commit() {
        if (changed) {
            System.arraycopy(values, 0, committed, 0, values.length);
            changed = false;
        }
    }

    void rollBack() {
        System.arraycopy(committed, 0, values, 0, values.length);
        changed = false;
    }
}
