package io.aggkit.kafka;

import io.aggkit.live.ClosingRules;
import io.aggkit.live.OpenGroup;
import io.aggkit.value.Batch;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Key;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * The open groups of one partition in a state store. A group is a numbered series of pieces: a copy of its state, then
 * the rows since. So no piece outgrows a Kafka record, and a row costs the same however large its group is.
 */
final class StoredGroups {
    private static final int ALWAYS_COPIED_BELOW_BYTES = 1024;

    private final KeyValueStore<Bytes, byte[]> store;
    private final ClosingRules rules;
    private final Map<Key, Extent> extents = new HashMap<>();

    private static final class Extent {
        int pieces;
        long copyBytes;
        long rowBytes;
    }

    StoredGroups(KeyValueStore<Bytes, byte[]> store, ClosingRules rules) {
        this.store = store;
        this.rules = rules;
    }

    /** The stored groups, in the order in which they began. */
    List<Map.Entry<Key, OpenGroup>> load() {
        List<Map.Entry<Key, OpenGroup>> groups = new ArrayList<>();
        List<byte[]> pieces = new ArrayList<>();
        try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
            while (all.hasNext()) {
                KeyValue<Bytes, byte[]> piece = all.next();
                if (numberOf(piece.key) == 0 && !pieces.isEmpty()) {
                    groups.add(read(pieces));
                    pieces.clear();
                }
                pieces.add(piece.value);
            }
        }
        if (!pieces.isEmpty()) {
            groups.add(read(pieces));
        }
        groups.sort(Comparator.comparingLong(entry -> entry.getValue().began()));
        return groups;
    }

    private Map.Entry<Key, OpenGroup> read(List<byte[]> pieces) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        pieces.forEach(joined::writeBytes);
        Decoder in = new Decoder(joined.toByteArray());
        Key key = Key.read(in);
        extents.computeIfAbsent(key, first -> new Extent()).pieces = pieces.size();
        return Map.entry(key, OpenGroup.readWithRows(rules, in));
    }

    /** Stores a group after it took these rows. */
    void save(Key key, OpenGroup group, List<Batch> rows, long now) {
        Extent extent = extents.computeIfAbsent(key, first -> new Extent());
        Encoder out = new Encoder();
        boolean isSameGroup = group.size() > rows.size();
        if (isSameGroup && extent.copyBytes >= ALWAYS_COPIED_BELOW_BYTES && extent.rowBytes < extent.copyBytes) {
            rows.forEach(row -> OpenGroup.writeRow(row, now, out));
            extent.rowBytes += out.size();
            append(key, extent, out);
            return;
        }
        key.write(out);
        group.write(out);
        int before = extent.pieces;
        extent.pieces = 0;
        extent.copyBytes = out.size();
        extent.rowBytes = 0;
        append(key, extent, out);
        delete(key, extent.pieces, before);
    }

    void remove(Key key) {
        Extent extent = extents.remove(key);
        delete(key, 0, extent == null ? 0 : extent.pieces);
    }

    private void append(Key key, Extent extent, Encoder bytes) {
        for (byte[] piece : Frames.pieces(bytes.toBytes())) {
            store.put(place(key, extent.pieces++), piece);
        }
    }

    private void delete(Key key, int from, int to) {
        for (int piece = from; piece < to; piece++) {
            store.put(place(key, piece), null);
        }
    }

    private static Bytes place(Key key, int piece) {
        byte[] bytes = key.toBytes();
        return Bytes.wrap(ByteBuffer.allocate(bytes.length + Integer.BYTES)
                .put(bytes)
                .putInt(piece)
                .array());
    }

    private static int numberOf(Bytes place) {
        return ByteBuffer.wrap(place.get()).getInt(place.get().length - Integer.BYTES);
    }
}
