package io.aggkit.kafka;

import io.aggkit.live.Identity;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/** The identities of one partition, in a state store: for each hash, its places and when one was last seen. */
record StoredIdentities(KeyValueStore<Bytes, byte[]> store, long retention) {

    boolean contains(Identity identity, long now) {
        return (places(keyOf(identity), now) & (1L << identity.place())) != 0;
    }

    void add(Identity identity, long now) {
        Bytes key = keyOf(identity);
        store.put(key, pair(places(key, now) | (1L << identity.place()), now));
    }

    void forgetExpired(long now) {
        List<Bytes> expired = new ArrayList<>();
        try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
            all.forEachRemaining(entry -> {
                if (!isKept(entry.value, now)) {
                    expired.add(entry.key);
                }
            });
        }
        expired.forEach(store::delete);
    }

    private long places(Bytes key, long now) {
        byte[] entry = store.get(key);
        return entry != null && isKept(entry, now) ? ByteBuffer.wrap(entry).getLong() : 0;
    }

    private boolean isKept(byte[] entry, long now) {
        return now - ByteBuffer.wrap(entry).getLong(Long.BYTES) < retention;
    }

    private static Bytes keyOf(Identity identity) {
        return Bytes.wrap(pair(identity.high(), identity.low()));
    }

    private static byte[] pair(long first, long second) {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(first)
                .putLong(second)
                .array();
    }
}
