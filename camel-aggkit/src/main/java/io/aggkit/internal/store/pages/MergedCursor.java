package io.aggkit.internal.store.pages;

import io.aggkit.internal.state.Cursor;
import io.aggkit.internal.state.SortedEntries;
import io.aggkit.internal.state.StoredValue;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Goes through several sorted layers as one. Of entries with the same key, it gives that of the newest layer. */
final class MergedCursor implements Cursor {
    private final PriorityQueue<Layer> layers = new PriorityQueue<>();
    private byte[] key = new byte[0];
    private StoredValue value = StoredValue.GONE;

    private record Layer(Cursor cursor, int age) implements Comparable<Layer> {
        @Override
        public int compareTo(Layer other) {
            int order = Arrays.compareUnsigned(cursor.key(), other.cursor.key());
            return order != 0 ? order : Integer.compare(age, other.age);
        }
    }

    MergedCursor(List<? extends SortedEntries> newestFirst, byte @Nullable [] from) {
        for (int age = 0; age < newestFirst.size(); age++) {
            advance(new Layer(newestFirst.get(age).from(from), age));
        }
    }

    private void advance(Layer layer) {
        if (layer.cursor.next()) {
            layers.add(layer);
        }
    }

    @Override
    public boolean next() {
        if (layers.isEmpty()) {
            return false;
        }
        key = layers.element().cursor.key();
        value = layers.element().cursor.value();
        do {
            advance(layers.remove());
        } while (!layers.isEmpty() && Arrays.equals(layers.element().cursor.key(), key));
        return true;
    }

    @Override
    public byte[] key() {
        return key;
    }

    @Override
    public StoredValue value() {
        return value;
    }
}
