package io.aggkit.internal.live.kafka;

import io.aggkit.internal.state.Expiry;
import io.aggkit.internal.state.Memtable;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.state.StoredValue;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** The entries of one partition, in two stores of Kafka Streams. Identities have one to themselves, as in format 1. */
final class StreamsStore implements StateStore {
    private static final int ENTRIES_SWEPT_AT_ONCE = 20_000;

    private final KeyValueStore<Bytes, byte[]> state;
    private final KeyValueStore<Bytes, byte[]> identities;
    private @Nullable Bytes sweptUpTo;

    StreamsStore(KeyValueStore<Bytes, byte[]> state, KeyValueStore<Bytes, byte[]> identities) {
        this.state = state;
        this.identities = identities;
    }

    private static Bytes withoutSpace(byte[] key) {
        return Bytes.wrap(Arrays.copyOfRange(key, 1, key.length));
    }

    /** Such a value is kept in parts that each fit a record, up to one that is not full. */
    private static boolean mayBeLarge(byte[] key) {
        Space space = Space.of(key);
        return space == Space.PIECE || space == Space.POSITION || space == Space.META || space == Space.TIMELINE;
    }

    private static Bytes keyOfPart(byte[] key, int part) {
        return Bytes.wrap(
                part == 0
                        ? key
                        : ByteBuffer.allocate(key.length + Short.BYTES)
                                .put(key)
                                .putShort((short) part)
                                .array());
    }

    @Override
    public StoredValue get(byte[] key) {
        byte[] value = Space.of(key) == Space.IDENTITY ? identities.get(withoutSpace(key)) : state.get(Bytes.wrap(key));
        if (value != null && value.length == Frames.PIECE_BYTES && mayBeLarge(key)) {
            ByteArrayOutputStream whole = new ByteArrayOutputStream();
            for (int part = 1; value != null; value = state.get(keyOfPart(key, part++))) {
                whole.writeBytes(value);
            }
            value = whole.toByteArray();
        }
        return value == null ? StoredValue.GONE : StoredValue.of(value);
    }

    @Override
    public void apply(Memtable changes) {
        changes.forEach((key, value) -> {
            byte[] bytes = value.isGone() ? null : value.bytes();
            if (Space.of(key) == Space.IDENTITY) {
                identities.put(withoutSpace(key), bytes);
            } else if (mayBeLarge(key)) {
                putParts(key, value.bytes());
            } else {
                state.put(Bytes.wrap(key), bytes);
            }
        });
    }

    private void putParts(byte[] key, byte[] value) {
        byte[] earlier = value.length > 0 && Space.of(key).isWrittenOnce() ? null : state.get(Bytes.wrap(key));
        int part = 0;
        for (byte[] piece : Frames.pieces(value)) {
            state.put(keyOfPart(key, part++), piece);
        }
        if (earlier != null && (part == 0 || earlier.length == Frames.PIECE_BYTES)) {
            while (state.delete(keyOfPart(key, part)) != null) {
                part++;
            }
        }
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> scan(byte[] from, int most) {
        return first(state, Bytes.wrap(from), Bytes.wrap(new byte[] {(byte) (from[0] + 1)}), most);
    }

    private static List<Map.Entry<byte[], byte[]>> first(
            KeyValueStore<Bytes, byte[]> store, @Nullable Bytes from, @Nullable Bytes to, int most) {
        List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();
        try (KeyValueIterator<Bytes, byte[]> range = store.range(from, to)) {
            while (entries.size() < most && range.hasNext()) {
                KeyValue<Bytes, byte[]> entry = range.next();
                entries.add(Map.entry(entry.key.get(), entry.value));
            }
        }
        return entries;
    }

    @Override
    public boolean sweep(Expiry expiry) {
        List<Map.Entry<byte[], byte[]>> looked = first(identities, sweptUpTo, null, ENTRIES_SWEPT_AT_ONCE);
        for (Map.Entry<byte[], byte[]> entry : looked) {
            if (Expiry.timeOf(entry.getValue()) <= expiry.identitiesUpTo()) {
                identities.put(Bytes.wrap(entry.getKey()), null);
            }
        }
        sweptUpTo = looked.size() < ENTRIES_SWEPT_AT_ONCE
                ? null
                : Bytes.wrap(looked.get(looked.size() - 1).getKey());
        List<Map.Entry<byte[], byte[]>> outdated = first(
                state,
                Bytes.wrap(Space.POSITION.key(0)),
                Bytes.wrap(Space.POSITION.key(expiry.generation())),
                ENTRIES_SWEPT_AT_ONCE);
        outdated.forEach(entry -> state.put(Bytes.wrap(entry.getKey()), null));
        return sweptUpTo != null || !outdated.isEmpty();
    }
}
