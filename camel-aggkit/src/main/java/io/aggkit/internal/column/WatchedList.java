package io.aggkit.internal.column;

import com.fasterxml.jackson.databind.node.ContainerNode;
import java.io.Serial;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A list in a row that was read from disk. It says when it is about to change, so that the row can be kept. */
public final class WatchedList extends AbstractList<@Nullable Object> implements RandomAccess, Serializable {
    @Serial
    private static final long serialVersionUID = 1L;

    private final transient List<@Nullable Object> items;
    private final transient Runnable beforeChange;

    private WatchedList(List<?> source, Runnable beforeChange) {
        this.items = new ArrayList<>(source);
        this.beforeChange = beforeChange;
        items.replaceAll(item -> watched(item, beforeChange));
    }

    /** The value, or a copy that reports each change within it. What cannot report one counts as changed at once. */
    static @Nullable Object watched(@Nullable Object value, Runnable beforeChange) {
        if (value == null || value instanceof String || value instanceof Number) {
            return value;
        }
        if (value instanceof Row row && row.schema() != null) {
            return row.watched(beforeChange);
        }
        if (value.getClass() == ArrayList.class || value instanceof WatchedList) {
            return new WatchedList((List<?>) value, beforeChange);
        }
        if (value instanceof ContainerNode || value instanceof byte[] || value instanceof java.util.Date) {
            beforeChange.run();
        }
        return value;
    }

    @Override
    public int size() {
        return items.size();
    }

    @Override
    public @Nullable Object get(int index) {
        return items.get(index);
    }

    @Override
    public @Nullable Object set(int index, @Nullable Object item) {
        beforeChange.run();
        return items.set(index, item);
    }

    @Override
    public void add(int index, @Nullable Object item) {
        beforeChange.run();
        modCount++;
        items.add(index, item);
    }

    @Override
    public @Nullable Object remove(int index) {
        beforeChange.run();
        modCount++;
        return items.remove(index);
    }

    @Serial
    private Object writeReplace() {
        return items;
    }
}
