package io.aggkit.internal.column;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column whose one value need be read as a date or a key only once. */
public final class Repeated extends Column {
    private final @Nullable Object value;
    private final int size;

    public Repeated(@Nullable Object value, int size) {
        this.value = value;
        this.size = size;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public @Nullable Object get(int row) {
        return value;
    }

    @Override
    public Column select(int[] rows) {
        return new Repeated(value, rows.length);
    }

    @Override
    public Column slice(int from, int to) {
        return new Repeated(value, to - from);
    }

    @Override
    public Column compact() {
        return this;
    }

    @Override
    public long bytes() {
        return 0;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    protected Column joinAll(List<Column> parts, int all) {
        return parts.stream().allMatch(part -> part.get(0) == value)
                ? new Repeated(value, all)
                : JoinedColumn.of(parts);
    }
}
