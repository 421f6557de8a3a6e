package io.aggkit.internal.state;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A store as one change sees it. What it puts counts wholly, with {@link #commit}, or not at all. */
public final class Entries {
    private final StateStore store;
    private Memtable changes = new Memtable();
    private Memtable fetched = new Memtable();
    private boolean hasSpilled;

    public Entries(StateStore store) {
        this.store = store;
    }

    /** Null if there is none. */
    public @Nullable StoredValue get(byte[] key) {
        StoredValue value = changes.get(key);
        value = value != null ? value : fetched.get(key);
        value = value != null ? value : store.get(key);
        return value.isGone() ? null : value;
    }

    /** The entry that another one refers to. */
    public StoredValue require(byte[] key) {
        StoredValue value = get(key);
        if (value == null) {
            throw lacks(key);
        }
        return value;
    }

    public static AggkitException lacks(byte[] key) {
        return new AggkitException("The stored state is damaged: it lacks the entry "
                + HexFormat.of().formatHex(key));
    }

    /** Reads these entries at once, where that is quicker, for the next calls of {@link #get}. */
    public void fetch(Supplier<List<byte[]>> keys) {
        if (store.readsInBatches()) {
            store.getAll(keys.get(), fetched);
        }
    }

    /** It does not see the change that is under way. */
    public List<Map.Entry<byte[], byte[]>> scan(byte[] from, int most) {
        return store.scan(from, most);
    }

    public StoredValue encode(Consumer<Encoder> content) {
        List<Object> references = new ArrayList<>(0);
        Encoder out = store.isHeap() ? new Encoder(references) : new Encoder();
        content.accept(out);
        return new StoredValue(out.toBytes(), references);
    }

    public void put(byte[] key, Consumer<Encoder> content) {
        put(key, encode(content));
    }

    public void put(byte[] key, StoredValue value) {
        changes.put(key, value);
    }

    public void remove(byte[] key) {
        changes.put(key, StoredValue.GONE);
    }

    public boolean hasChanges() {
        return hasSpilled || !changes.isEmpty();
    }

    /** Call it between the parts of a change, so that a large one need not fit the heap. */
    public void makeRoom() {
        forgetFetched();
        if (store.spill(changes)) {
            changes = new Memtable();
            hasSpilled = true;
        }
    }

    private void forgetFetched() {
        fetched = fetched.isEmpty() ? fetched : new Memtable();
    }

    public void commit() {
        if (hasChanges()) {
            Memtable made = changes;
            changes = new Memtable();
            store.apply(made);
        }
        hasSpilled = false;
        forgetFetched();
    }

    public void rollBack() {
        changes = new Memtable();
        hasSpilled = false;
        forgetFetched();
        store.discardSpilled();
    }
}
