package io.aggkit.internal.state;

import java.util.List;
import java.util.Map;

/** Where the entries of one name, or of one partition, are kept. For one thread at a time. */
public interface StateStore {
    /** {@link StoredValue#GONE} if there is none. */
    StoredValue get(byte[] key);

    /** Up to this many entries of an {@linkplain Space#isOrdered ordered} space, from this key on. */
    List<Map.Entry<byte[], byte[]>> scan(byte[] from, int most);

    /** Makes the changes of a message, with those that it has spilled. It takes the table over. */
    void apply(Memtable changes);

    /** Lets the store drop entries, now or later, and tells whether it wants to be called again at once. */
    boolean sweep(Expiry expiry);

    /** Whether {@link #getAll} is quicker than a {@link #get} for each. */
    default boolean readsInBatches() {
        return false;
    }

    /** Puts the value of each key into the table. */
    default void getAll(List<byte[]> keys, Memtable found) {
        keys.forEach(key -> found.put(key, get(key)));
    }

    /** Takes changes over if they are too many for the heap. They then show in {@link #get}, but do not count yet. */
    default boolean spill(Memtable changes) {
        return false;
    }

    default void discardSpilled() {}

    /** Whether it is the heap itself, which keeps objects as they are and is never read again after a stop. */
    default boolean isHeap() {
        return false;
    }

    /** @throws AggkitException if it can take no more rows */
    default void requireRoom() {}
}
