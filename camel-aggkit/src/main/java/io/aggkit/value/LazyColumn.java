package io.aggkit.value;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A column that is worked out only if it is looked at. */
public final class LazyColumn extends Column {
    private final int size;
    private final Supplier<Column> make;
    private @Nullable Column made;

    public LazyColumn(int size, Supplier<Column> make) {
        this.size = size;
        this.make = make;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public @Nullable Object get(int row) {
        if (made == null) {
            made = make.get();
        }
        return made.get(row);
    }
}
