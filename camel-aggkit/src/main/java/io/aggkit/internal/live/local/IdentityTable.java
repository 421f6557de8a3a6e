package io.aggkit.internal.live.local;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.IdentityStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The entries of identities that were written within the retention time, on the heap. A message can be taken back. */
final class IdentityTable implements IdentityStore {
    private static final int HIGH = 0;
    private static final int LOW = 1;
    /** Odd in every slot that was ever used. */
    private static final int WRITTEN_AT = 2;

    private static final int STRIDE = 3;
    private static final int FEWEST_SLOTS = 64;
    private static final int ENTRIES_PER_RECORD = 2048;

    private final long retention;
    private Map<Identity, Earlier> beforeMessage = new HashMap<>();
    private long[] keys = new long[FEWEST_SLOTS * STRIDE];
    private long[] @Nullable [] words = new long[FEWEST_SLOTS][];
    private int used;
    private boolean inMessage;

    /** The time of all that is got and put. */
    long now;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Earlier(long @Nullable [] words, long writtenAt) {}

    IdentityTable(long retention) {
        this.retention = retention;
    }

    @Override
    public long @Nullable [] get(Identity key) {
        int slot = find(keys, key.high(), key.low());
        return isKept(slot) ? words[slot] : null;
    }

    @Override
    public void put(Identity key, long @Nullable [] value) {
        if (inMessage) {
            int slot = find(keys, key.high(), key.low());
            beforeMessage.putIfAbsent(key.withoutPlace(), new Earlier(words[slot], writtenAt(slot)));
        }
        put(key.high(), key.low(), value, now);
    }

    /** Room is made first, so that a lack of memory changes nothing. */
    private void put(long high, long low, long @Nullable [] value, long writtenAt) {
        int slot = find(keys, high, low);
        if (keys[slot * STRIDE + WRITTEN_AT] == 0) {
            if (value == null) {
                return;
            }
            if (used >= words.length / 4 * 3) {
                rebuild(0);
                slot = find(keys, high, low);
            }
            used++;
        }
        keys[slot * STRIDE + HIGH] = high;
        keys[slot * STRIDE + LOW] = low;
        keys[slot * STRIDE + WRITTEN_AT] = writtenAt << 1 | 1;
        words[slot] = value;
    }

    void beginMessage() {
        inMessage = true;
    }

    void undoMessage() {
        beforeMessage.forEach((key, earlier) -> put(key.high(), key.low(), earlier.words, earlier.writtenAt));
        endMessage();
    }

    void endMessage() {
        inMessage = false;
        beforeMessage = beforeMessage.isEmpty() ? beforeMessage : new HashMap<>();
    }

    private long writtenAt(int slot) {
        return keys[slot * STRIDE + WRITTEN_AT] >> 1;
    }

    private boolean isKept(int slot) {
        return words[slot] != null && now - writtenAt(slot) < retention;
    }

    private static int find(long[] table, long high, long low) {
        int mask = table.length / STRIDE - 1;
        int slot = (int) low & mask;
        while (table[slot * STRIDE + WRITTEN_AT] != 0
                && (table[slot * STRIDE + HIGH] != high || table[slot * STRIDE + LOW] != low)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    /** Drops what has expired, and makes room for as many again. */
    private void rebuild(int atLeast) {
        int[] kept = keptSlots();
        int slots = Integer.highestOneBit(Math.max(FEWEST_SLOTS, Math.max(atLeast, kept.length) * 3 / 2)) * 2;
        long[] newKeys = new long[Math.multiplyExact(slots, STRIDE)];
        long[] @Nullable [] newWords = new long[slots][];
        for (int old : kept) {
            int slot = find(newKeys, keys[old * STRIDE + HIGH], keys[old * STRIDE + LOW]);
            System.arraycopy(keys, old * STRIDE, newKeys, slot * STRIDE, STRIDE);
            newWords[slot] = words[old];
        }
        keys = newKeys;
        words = newWords;
        used = kept.length;
    }

    private int[] keptSlots() {
        return IntStream.range(0, words.length).filter(this::isKept).toArray();
    }

    /** Writes the entries that are still kept, in pieces. */
    void write(Supplier<Encoder> newRecord, Consumer<Encoder> endRecord) {
        int[] kept = keptSlots();
        for (int from = 0; from < kept.length; from += ENTRIES_PER_RECORD) {
            Encoder out = newRecord.get();
            out.writeLong(kept.length);
            for (int i = from; i < Math.min(kept.length, from + ENTRIES_PER_RECORD); i++) {
                out.writeHash(keys[kept[i] * STRIDE + HIGH]);
                out.writeHash(keys[kept[i] * STRIDE + LOW]);
                IdentityStore.writeWords(Objects.requireNonNull(words[kept[i]]), out);
                out.writeLong(writtenAt(kept[i]));
            }
            endRecord.accept(out);
        }
        if (kept.length < used / 4) {
            rebuild(0);
        }
    }

    void read(Decoder in) {
        reserve(in);
        while (in.hasMore()) {
            put(in.readHash(), in.readHash(), IdentityStore.readWords(in), in.readLong());
        }
    }

    /** Gives the time of the latest entry. */
    long readFormatOne(Decoder in) {
        reserve(in);
        long latest = Long.MIN_VALUE;
        while (in.hasMore()) {
            long high = in.readLong();
            long low = in.readLong();
            long[] places = {in.readLong()};
            long writtenAt = in.readLong();
            put(high, low, places, writtenAt);
            latest = Math.max(latest, writtenAt);
        }
        return latest;
    }

    /** Entries come in table order, which would pile up in a table that is still too small. */
    private void reserve(Decoder in) {
        int total = in.readBelow(Integer.MAX_VALUE / STRIDE / 3);
        if (total > words.length / 2 && used == 0) {
            rebuild(total);
        }
    }
}
