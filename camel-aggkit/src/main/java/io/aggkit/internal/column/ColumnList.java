package io.aggkit.internal.column;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.ResultHints;
import java.io.Serial;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A column as an ordinary list. Each row is made once, when it is first looked at. */
public final class ColumnList extends AbstractList<@Nullable Object>
        implements RandomAccess, Serializable, ResultHints.Known {
    @Serial
    private static final long serialVersionUID = 1L;

    private transient List<@Nullable Object> made;
    private transient @Nullable Column source;

    /** For rows on disk, which are made each time that they are looked at: those that a user has changed. */
    private final transient @Nullable Map<Integer, Copy> changed;

    private final transient @Nullable ResultHints reading;

    public ColumnList(Column source) {
        this(source, null);
    }

    public ColumnList(Column source, @Nullable ResultHints reading) {
        this.reading = reading;
        this.source = source;
        this.changed = source.isOnDisk() ? new HashMap<>() : null;
        if (changed == null) {
            this.made = Arrays.asList(new Object[source.size()]);
        } else {
            this.made = Collections.<@Nullable Object>nCopies(source.size(), null);
        }
    }

    @Override
    public @Nullable ResultHints reading() {
        return reading;
    }

    /** Its rows, column by column as long as it is unchanged. */
    public synchronized Column column() {
        return source != null ? source : ObjectColumn.of(made.toArray());
    }

    @Override
    public int size() {
        return made.size();
    }

    @Override
    public synchronized @Nullable Object get(int index) {
        Object row = made.get(index);
        if (changed != null && source != null) {
            Copy copy = changed.isEmpty() ? null : changed.get(index);
            row = (copy != null ? copy : new Copy(index, source.get(index))).row;
        } else if (row == null && source != null) {
            row = source.get(index);
            made.set(index, row);
        }
        return row;
    }

    @Override
    public @Nullable Object set(int index, @Nullable Object row) {
        return detached().set(index, row);
    }

    @Override
    public void add(int index, @Nullable Object row) {
        modCount++;
        detached().add(index, row);
    }

    @Override
    public @Nullable Object remove(int index) {
        modCount++;
        return detached().remove(index);
    }

    /** A row as it was read from disk. It is kept from its first change on. */
    private final class Copy {
        final @Nullable Object row;

        Copy(int index, @Nullable Object read) {
            this.row = WatchedList.watched(read, () -> keep(index, this));
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized void keep(int index, Copy copy) {
        if (Objects.requireNonNull(changed).computeIfAbsent(index, first -> copy) != copy) {
            throw new AggkitException("Row " + (index + 1)
                    + " of a result on disk was got twice, and both copies are changed. Get it again");
        }
    }

    /** Whether its rows are read from a temporary file. */
    public synchronized boolean isOnDisk() {
        return source != null && changed != null;
    }

    private synchronized List<@Nullable Object> detached() {
        if (source != null) {
            made = new ArrayList<>(this);
            source = null;
        }
        return made;
    }

    @Serial
    private Object writeReplace() {
        return detached();
    }
}
