package io.aggkit.internal.state;

import io.aggkit.internal.codec.Digests;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The store of {@code store=memory}. */
public final class MemoryStore implements StateStore {
    /** A single table would need much of the heap at once to grow. */
    private static final int TABLES = 64;

    private final @Nullable Memtable[] tables = new Memtable[TABLES];
    private final HeapRoom room = new HeapRoom();
    private long bytes;

    private Memtable tableOf(byte[] key) {
        int place = Space.of(key).isOrdered() ? 0 : (int) Digests.of(key) & (TABLES - 1);
        Memtable table = tables[place];
        if (table == null) {
            table = new Memtable(false);
            tables[place] = table;
        }
        return table;
    }

    @Override
    public StoredValue get(byte[] key) {
        return Objects.requireNonNullElse(tableOf(key).get(key), StoredValue.GONE);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> scan(byte[] from, int most) {
        return tableOf(from).from(from).take(Space.of(from), most);
    }

    @Override
    public void apply(Memtable changes) {
        changes.forEach((key, value) -> {
            Memtable table = tableOf(key);
            bytes -= table.bytes();
            table.put(key, value);
            bytes += table.bytes();
        });
    }

    @Override
    public boolean sweep(Expiry expiry) {
        bytes = 0;
        for (Memtable table : tables) {
            if (table != null) {
                table.removeAll(expiry);
                bytes += table.bytes();
            }
        }
        return false;
    }

    /** The changes of a large message stay where they are, so the room is looked at while it is read. */
    @Override
    public boolean spill(Memtable changes) {
        room.require(bytes + changes.bytes());
        return false;
    }

    @Override
    public boolean isHeap() {
        return true;
    }

    @Override
    public void requireRoom() {
        room.require(bytes);
    }
}
