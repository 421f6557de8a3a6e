package io.aggkit.internal.live.kafka;

import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.IdentityStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** The identities of one partition, in a state store: under each hash its words, then a time. */
final class StoredIdentities implements IdentityStore {

    private final KeyValueStore<Bytes, byte[]> store;
    private final long retention;

    /** The time of all that is got and put. */
    long now;

    StoredIdentities(KeyValueStore<Bytes, byte[]> store, long retention) {
        this.store = store;
        this.retention = retention;
    }

    @Override
    public long @Nullable [] get(Identity key) {
        byte[] entry = store.get(keyOf(key));
        if (entry == null || !isKept(entry)) {
            return null;
        }
        long[] words = new long[entry.length / Long.BYTES - 1];
        ByteBuffer.wrap(entry).asLongBuffer().get(words);
        return words;
    }

    @Override
    public void put(Identity key, long @Nullable [] words) {
        ByteBuffer entry = words == null ? null : ByteBuffer.allocate((words.length + 1) * Long.BYTES);
        if (entry != null) {
            entry.asLongBuffer().put(words).put(now);
        }
        store.put(keyOf(key), entry == null ? null : entry.array());
    }

    /** Whether any are left. */
    boolean forgetExpired() {
        List<Bytes> expired = new ArrayList<>();
        boolean anyKept = false;
        try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
            while (all.hasNext()) {
                KeyValue<Bytes, byte[]> entry = all.next();
                if (isKept(entry.value)) {
                    anyKept = true;
                } else {
                    expired.add(entry.key);
                }
            }
        }
        expired.forEach(store::delete);
        return anyKept;
    }

    private boolean isKept(byte[] entry) {
        return now - ByteBuffer.wrap(entry).getLong(entry.length - Long.BYTES) < retention;
    }

    private static Bytes keyOf(Identity identity) {
        return Bytes.wrap(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(identity.high())
                .putLong(identity.low())
                .array());
    }
}
