package io.aggkit.internal.live.kafka;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredKey;
import java.io.ByteArrayOutputStream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** The state of {@code row_number} and {@code lag} for each key of a partition, and how far the partition has been read. */
final class StoredPositions {
    /** Every other key is longer. */
    private static final Bytes NEXT_OFFSET = Bytes.wrap(new byte[] {1});

    private final KeyValueStore<Bytes, byte[]> store;

    StoredPositions(KeyValueStore<Bytes, byte[]> store) {
        this.store = store;
    }

    /** Null for a new key. */
    byte @Nullable [] get(StoredKey key) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        byte[] name = GroupPieces.nameOf(key);
        byte[] piece = store.get(GroupPieces.place(name, 0));
        if (piece == null) {
            // Format 1 has it whole.
            return store.get(Bytes.wrap(key.toBytes()));
        }
        for (int next = 1; piece != null; next++) {
            joined.writeBytes(piece);
            piece = piece.length < Frames.PIECE_BYTES ? null : store.get(GroupPieces.place(name, next));
        }
        return joined.toByteArray();
    }

    void put(StoredKey key, byte[] state) {
        byte[] name = GroupPieces.nameOf(key);
        int next = 0;
        for (byte[] piece : Frames.pieces(state)) {
            store.put(GroupPieces.place(name, next++), piece);
        }
        for (; store.get(GroupPieces.place(name, next)) != null; next++) {
            store.put(GroupPieces.place(name, next), null);
        }
    }

    /**
     * The offset of the first row that is not in the state. Kafka forgets a consumer group's own after a week.
     *
     * @param topicId tells the topic from an earlier one of its name, whose offsets mean nothing
     */
    long nextOffset(String topicId) {
        byte[] mark = store.get(NEXT_OFFSET);
        Decoder in = mark == null ? null : new Decoder(mark);
        return in != null && in.readText().equals(topicId) ? in.readLong() : 0;
    }

    void setNextOffset(String topicId, long offset) {
        Encoder out = new Encoder();
        out.writeText(topicId);
        out.writeLong(offset);
        store.put(NEXT_OFFSET, out.toBytes());
    }
}
