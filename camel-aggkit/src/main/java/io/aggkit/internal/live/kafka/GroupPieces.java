package io.aggkit.internal.live.kafka;

import io.aggkit.internal.codec.CheckpointRule;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.live.ClosingRules;
import io.aggkit.internal.live.OpenGroup;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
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
final class GroupPieces {
    private static final int ALWAYS_COPIED_BELOW_BYTES = 1024;
    private static final CheckpointRule RULE = new CheckpointRule(0, 1);
    private static final int LONGEST_NAME = 1024;

    private final KeyValueStore<Bytes, byte[]> store;
    private final ClosingRules rules;
    private final Map<StoredKey, Extent> extents = new HashMap<>();

    private static final class Extent {
        /** What the keys of its pieces begin with. */
        final byte[] name;

        int pieces;
        long copyBytes;
        long rowBytes;

        Extent(byte[] name) {
            this.name = name;
        }
    }

    GroupPieces(KeyValueStore<Bytes, byte[]> store, ClosingRules rules) {
        this.store = store;
        this.rules = rules;
    }

    /** The stored groups, in the order in which they began. */
    List<Map.Entry<StoredKey, OpenGroup>> load() {
        List<Map.Entry<StoredKey, OpenGroup>> groups = new ArrayList<>();
        List<KeyValue<Bytes, byte[]>> pieces = new ArrayList<>();
        try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
            while (all.hasNext()) {
                KeyValue<Bytes, byte[]> piece = all.next();
                if (numberOf(piece.key) == 0 && !pieces.isEmpty()) {
                    groups.add(read(pieces));
                    pieces.clear();
                }
                pieces.add(piece);
            }
        }
        if (!pieces.isEmpty()) {
            groups.add(read(pieces));
        }
        groups.sort(Comparator.comparingLong(entry -> entry.getValue().began()));
        return groups;
    }

    private Map.Entry<StoredKey, OpenGroup> read(List<KeyValue<Bytes, byte[]>> pieces) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        pieces.forEach(piece -> joined.writeBytes(piece.value));
        Decoder in = new Decoder(joined.toByteArray());
        StoredKey key = StoredKey.read(in);
        byte[] first = pieces.get(0).key.get();
        extents.computeIfAbsent(key, same -> new Extent(Arrays.copyOf(first, first.length - Integer.BYTES))).pieces =
                pieces.size();
        return Map.entry(key, OpenGroup.readWithRows(rules, in));
    }

    /** Stores a group after it took these rows. */
    void save(StoredKey key, OpenGroup group, List<Batch> rows, long now) {
        Extent extent = extents.computeIfAbsent(key, first -> new Extent(nameOf(key)));
        Encoder out = new Encoder();
        boolean isSameGroup = group.size() > rows.size();
        if (isSameGroup
                && extent.copyBytes >= ALWAYS_COPIED_BELOW_BYTES
                && !RULE.isDue(extent.copyBytes, extent.rowBytes)) {
            rows.forEach(row -> OpenGroup.writeRow(row, now, out));
            extent.rowBytes += out.size();
            append(extent, out);
            return;
        }
        key.write(out);
        group.write(out);
        int before = extent.pieces;
        extent.pieces = 0;
        extent.copyBytes = out.size();
        extent.rowBytes = 0;
        append(extent, out);
        delete(extent, extent.pieces, before);
    }

    void remove(StoredKey key) {
        Extent extent = extents.remove(key);
        if (extent != null) {
            delete(extent, 0, extent.pieces);
        }
    }

    private void append(Extent extent, Encoder bytes) {
        for (byte[] piece : Frames.pieces(bytes.toBytes())) {
            store.put(place(extent.name, extent.pieces++), piece);
        }
    }

    private void delete(Extent extent, int from, int to) {
        for (int piece = from; piece < to; piece++) {
            store.put(place(extent.name, piece), null);
        }
    }

    /** A long key would not fit a record beside a piece, so its hash stands for it. */
    static byte[] nameOf(StoredKey key) {
        byte[] bytes = key.toBytes();
        if (bytes.length <= LONGEST_NAME) {
            return bytes;
        }
        Identity hash = Identity.of(bytes, 0);
        // No key begins with these bits.
        return ByteBuffer.allocate(3 * Long.BYTES)
                .putLong(-1)
                .putLong(hash.high())
                .putLong(hash.low())
                .array();
    }

    static Bytes place(byte[] bytes, int piece) {
        return Bytes.wrap(ByteBuffer.allocate(bytes.length + Integer.BYTES)
                .put(bytes)
                .putInt(piece)
                .array());
    }

    private static int numberOf(Bytes place) {
        return ByteBuffer.wrap(place.get()).getInt(place.get().length - Integer.BYTES);
    }
}
