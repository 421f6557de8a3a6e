package io.aggkit.internal.state;

import it.unimi.dsi.fastutil.objects.Object2ObjectOpenCustomHashMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Entries on the heap. Any number of threads may read one that no longer changes. */
public final class Memtable implements SortedEntries {
    /** Two arrays' headers and padding, and a place in a map. */
    private static final int BYTES_BESIDE_CONTENT = 56;

    private static final int BYTES_OF_REFERENCE = 200;

    private final boolean keepsGone;

    /** A value without references is kept as its bytes alone. */
    private final Map<byte[], Object> byKey = new Object2ObjectOpenCustomHashMap<>(2, new KeyHash());

    private final NavigableMap<byte[], Object> ordered = new TreeMap<>(Arrays::compareUnsigned);
    private long bytes;

    /** One that lies on top of older entries. */
    public Memtable() {
        this(true);
    }

    Memtable(boolean keepsGone) {
        this.keepsGone = keepsGone;
    }

    public boolean isEmpty() {
        return byKey.isEmpty() && ordered.isEmpty();
    }

    /** About how much of the heap it takes. */
    public long bytes() {
        return bytes;
    }

    /** Null if it says nothing about the key. */
    public @Nullable StoredValue get(byte[] key) {
        Object kept = byKey.isEmpty() ? null : byKey.get(key);
        return kept == null ? null : valueOf(kept);
    }

    private static StoredValue valueOf(Object kept) {
        return kept instanceof byte[] plain ? StoredValue.of(plain) : (StoredValue) kept;
    }

    public void put(byte[] key, StoredValue value) {
        Space space = Space.of(key);
        Map<byte[], Object> map = space.isOrdered() ? ordered : byKey;
        if (value.isGone() && (!keepsGone || space.isWrittenOnce())) {
            Object removed = map.remove(key);
            bytes -= weight(key, removed);
            if (!keepsGone || (removed != null && !valueOf(removed).isGone())) {
                return;
            }
        }
        Object kept = value.isGone() || !value.references().isEmpty() ? value : value.bytes();
        bytes += weight(key, kept) - weight(key, map.put(key, kept));
    }

    private static long weight(byte[] key, @Nullable Object kept) {
        if (kept == null) {
            return 0;
        }
        StoredValue value = valueOf(kept);
        return (long) BYTES_OF_REFERENCE * value.references().size()
                + BYTES_BESIDE_CONTENT
                + key.length
                + value.bytes().length;
    }

    /** In no order. */
    public void forEach(BiConsumer<byte[], StoredValue> action) {
        BiConsumer<byte[], Object> each = (key, kept) -> action.accept(key, valueOf(kept));
        byKey.forEach(each);
        ordered.forEach(each);
    }

    void removeAll(Expiry expiry) {
        byKey.entrySet().removeIf(entry -> {
            boolean expired =
                    expiry.covers(entry.getKey(), valueOf(entry.getValue()).bytes());
            bytes -= expired ? weight(entry.getKey(), entry.getValue()) : 0;
            return expired;
        });
    }

    @Override
    public Cursor from(byte @Nullable [] key) {
        Iterator<Map.Entry<byte[], Object>> entries =
                key != null ? ordered.tailMap(key, true).entrySet().iterator() : sorted();
        return new Cursor() {
            private Map.Entry<byte[], Object> entry = Map.entry(new byte[0], StoredValue.GONE);

            @Override
            public boolean next() {
                boolean hasNext = entries.hasNext();
                entry = hasNext ? entries.next() : entry;
                return hasNext;
            }

            @Override
            public byte[] key() {
                return entry.getKey();
            }

            @Override
            public StoredValue value() {
                return valueOf(entry.getValue());
            }
        };
    }

    private Iterator<Map.Entry<byte[], Object>> sorted() {
        // Most comparisons end at the prefix, and do not have to fetch the keys.
        record Sorted(long prefix, Map.Entry<byte[], Object> entry) {}
        List<Sorted> all = new ArrayList<>(ordered.size() + byKey.size());
        BiConsumer<byte[], Object> add = (key, kept) -> all.add(
                new Sorted(ByteBuffer.wrap(Arrays.copyOf(key, Long.BYTES)).getLong(), Map.entry(key, kept)));
        ordered.forEach(add);
        byKey.forEach(add);
        all.sort((one, other) -> one.prefix != other.prefix
                ? Long.compare(one.prefix, other.prefix)
                : Arrays.compareUnsigned(one.entry.getKey(), other.entry.getKey()));
        return all.stream().map(Sorted::entry).iterator();
    }
}
