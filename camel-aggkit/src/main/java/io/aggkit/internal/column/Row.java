package io.aggkit.internal.column;

import java.io.Serial;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A map that shares its column names with other rows, until someone adds or removes a column. */
public final class Row extends AbstractMap<String, @Nullable Object> implements Serializable {
    @Serial
    private static final long serialVersionUID = 1L;

    private final transient Schema schema;
    private final transient @Nullable Object[] values;
    private transient @Nullable Map<String, @Nullable Object> reshaped;

    /** Is told before it changes, if it is one of a list that does not keep its rows. */
    private transient @Nullable Runnable beforeChange;

    /** Takes the array over. */
    public Row(Schema schema, @Nullable Object[] values) {
        this.schema = schema;
        this.values = values;
    }

    /** Null once a column has been added or removed. */
    public @Nullable Schema schema() {
        return reshaped == null ? schema : null;
    }

    /** The value at a place of its {@link #schema}. */
    public @Nullable Object at(int place) {
        return values[place];
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
        if (reshaped != null) {
            reshaped.forEach(action);
            return;
        }
        for (int place = 0; place < values.length; place++) {
            action.accept(schema.names().get(place), values[place]);
        }
    }

    /** See {@link WatchedList#watched}. */
    Row watched(Runnable listener) {
        Row copy = new Row(schema, values.clone());
        copy.beforeChange = listener;
        for (int place = 0; place < values.length; place++) {
            copy.values[place] = WatchedList.watched(values[place], listener);
        }
        return copy;
    }

    private void noteChange() {
        if (beforeChange != null) {
            beforeChange.run();
        }
    }

    @Override
    public int size() {
        return reshaped == null ? values.length : reshaped.size();
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
        return reshaped == null ? schema.placeOf(name) >= 0 : reshaped.containsKey(name);
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
        if (reshaped != null) {
            return reshaped.get(name);
        }
        int place = schema.placeOf(name);
        return place < 0 ? null : values[place];
    }

    @Override
    public @Nullable Object put(String name, @Nullable Object value) {
        noteChange();
        int place = reshaped == null ? schema.placeOf(name) : -1;
        if (place < 0) {
            return reshape().put(name, value);
        }
        Object old = values[place];
        values[place] = value;
        return old;
    }

    @Override
    public @Nullable Object remove(@Nullable Object name) {
        return reshape().remove(name);
    }

    @Override
    public void clear() {
        reshape().clear();
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return Row.this.size();
            }

            @Override
            public Iterator<Entry<String, @Nullable Object>> iterator() {
                return reshaped == null ? new Cells() : reshaped.entrySet().iterator();
            }
        };
    }

    private Map<String, @Nullable Object> reshape() {
        noteChange();
        if (reshaped == null) {
            reshaped = new LinkedHashMap<>(this);
        }
        return reshaped;
    }

    @Serial
    private Object writeReplace() {
        return new LinkedHashMap<>(this);
    }

    private final class Cells implements Iterator<Entry<String, @Nullable Object>> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < values.length;
        }

        @Override
        public Entry<String, @Nullable Object> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return new SimpleEntry<String, @Nullable Object>(schema.names().get(next), values[next++]) {
                @Override
                public @Nullable Object setValue(@Nullable Object value) {
                    put(getKey(), value);
                    return super.setValue(value);
                }
            };
        }

        @Override
        public void remove() {
            Row.this.remove(schema.names().get(next - 1));
        }
    }
}
