package io.aggkit.internal.live;

import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.IdentityStore;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Expiry;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The identities that were written within the retention time: under each hash its words, then that time. */
final class Identities implements IdentityStore {
    private final Entries entries;
    private final long retention;

    /** The time of all that is got and put. */
    long now;

    Identities(Entries entries, long retention) {
        this.entries = entries;
        this.retention = retention;
    }

    static byte[] keyOf(Identity identity) {
        return Space.IDENTITY.key(identity.high(), identity.low());
    }

    @Override
    public long @Nullable [] get(Identity key) {
        StoredValue entry = entries.get(keyOf(key));
        if (entry == null || now - Expiry.timeOf(entry.bytes()) >= retention) {
            return null;
        }
        long[] words = new long[entry.bytes().length / Long.BYTES - 1];
        ByteBuffer bytes = ByteBuffer.wrap(entry.bytes());
        Arrays.setAll(words, place -> bytes.getLong());
        return words;
    }

    @Override
    public void put(Identity key, long @Nullable [] words) {
        if (words == null) {
            entries.remove(keyOf(key));
        } else {
            keep(key, words, retention);
        }
    }

    /** Keeps the words at least this long. */
    void keep(Identity key, long[] words, long millis) {
        ByteBuffer entry = ByteBuffer.allocate((words.length + 1) * Long.BYTES);
        for (long word : words) {
            entry.putLong(word);
        }
        entry.putLong(now + Math.max(0, millis - retention));
        entries.put(keyOf(key), StoredValue.of(entry.array()));
    }
}
