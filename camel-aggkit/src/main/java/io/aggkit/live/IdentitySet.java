package io.aggkit.live;

import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The identities that were seen within the retention time, in one array: 32 bytes for up to 64 neighbours. */
final class IdentitySet {
    private static final int HIGH = 0;
    private static final int LOW = 1;
    private static final int PLACES = 2;
    private static final int SEEN_AT = 3;
    private static final int STRIDE = 4;
    private static final int FEWEST_SLOTS = 64;
    private static final int ENTRIES_PER_RECORD = 8192;
    /** No clock gives this time, so it marks a slot that was never used. */
    private static final long UNUSED = 0;

    private final long retention;
    private long[] table = new long[FEWEST_SLOTS * STRIDE];
    private int used;

    IdentitySet(long retention) {
        this.retention = retention;
    }

    /** False if it was there already. */
    boolean add(Identity identity, long now) {
        int at = find(identity.high(), identity.low());
        long places = isKept(table, at, now) ? table[at + PLACES] : 0;
        long place = 1L << identity.place();
        if ((places & place) != 0) {
            return false;
        }
        put(identity.high(), identity.low(), places | place, now, now);
        return true;
    }

    void remove(Identity identity) {
        table[find(identity.high(), identity.low()) + PLACES] &= ~(1L << identity.place());
    }

    private boolean isKept(long[] entries, int at, long now) {
        return entries[at + PLACES] != 0 && now - (entries[at + SEEN_AT] >> 1) < retention;
    }

    private int find(long high, long low) {
        int mask = table.length - 1;
        int at = ((int) low * STRIDE) & mask;
        while (table[at + SEEN_AT] != UNUSED && (table[at + HIGH] != high || table[at + LOW] != low)) {
            at = (at + STRIDE) & mask;
        }
        return at;
    }

    private void put(long high, long low, long places, long seenAt, long now) {
        int at = find(high, low);
        used += table[at + SEEN_AT] == UNUSED ? 1 : 0;
        table[at + HIGH] = high;
        table[at + LOW] = low;
        table[at + PLACES] = places;
        table[at + SEEN_AT] = seenAt << 1 | 1;
        if (used > table.length / STRIDE / 4 * 3) {
            rebuild(now, 0);
        }
    }

    /** Drops what has expired, and makes room for as many again. */
    private void rebuild(long now, int atLeast) {
        long[] old = table;
        int[] kept = keptEntries(now);
        int slots = Integer.highestOneBit(Math.max(FEWEST_SLOTS, Math.max(atLeast, kept.length) * 3 / 2)) * 2;
        table = new long[Math.multiplyExact(slots, STRIDE)];
        used = kept.length;
        for (int at : kept) {
            System.arraycopy(old, at, table, find(old[at + HIGH], old[at + LOW]), STRIDE);
        }
    }

    private int[] keptEntries(long now) {
        return IntStream.range(0, table.length / STRIDE)
                .map(slot -> slot * STRIDE)
                .filter(at -> isKept(table, at, now))
                .toArray();
    }

    /** Writes the entries that are still kept, in pieces. */
    void write(long now, Supplier<Encoder> newRecord, Consumer<Encoder> endRecord) {
        int[] kept = keptEntries(now);
        for (int from = 0; from < kept.length; from += ENTRIES_PER_RECORD) {
            Encoder out = newRecord.get();
            out.writeLong(kept.length);
            for (int i = from; i < Math.min(kept.length, from + ENTRIES_PER_RECORD); i++) {
                out.writeLong(table[kept[i] + HIGH]);
                out.writeLong(table[kept[i] + LOW]);
                out.writeLong(table[kept[i] + PLACES]);
                out.writeLong(table[kept[i] + SEEN_AT] >> 1);
            }
            endRecord.accept(out);
        }
        if (kept.length < used / 4) {
            rebuild(now, 0);
        }
    }

    void read(Decoder in, long now) {
        // Entries come in table order, which would pile up in a table that is still too small.
        int total = in.readBelow(Integer.MAX_VALUE / STRIDE / 3);
        if (total > table.length / STRIDE / 2 && used == 0) {
            rebuild(now, total);
        }
        while (in.hasMore()) {
            put(in.readLong(), in.readLong(), in.readLong(), in.readLong(), now);
        }
    }
}
