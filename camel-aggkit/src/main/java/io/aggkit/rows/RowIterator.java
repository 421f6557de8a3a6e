package io.aggkit.rows;

import io.aggkit.value.AggkitException;
import io.aggkit.value.Column;
import io.aggkit.value.ObjectColumn;
import java.io.Closeable;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of a result, made as they are asked for. */
final class RowIterator implements Iterator<@Nullable Object>, Closeable {
    private final ResultParts parts;
    private final UnaryOperator<Column> mapping;
    private Column part = ObjectColumn.repeat(null, 0);
    private int next;
    private boolean ended;
    /** Kept, so that a cut-off result never passes for a whole one. */
    private @Nullable RuntimeException fault;

    RowIterator(ResultParts parts, UnaryOperator<Column> mapping) {
        this.parts = parts;
        this.mapping = mapping;
    }

    @Override
    public boolean hasNext() {
        readAhead();
        return next < part.size();
    }

    void readAhead() {
        while (next == part.size() && !ended) {
            if (fault != null) {
                throw fault;
            }
            try {
                Column more = parts.next();
                ended = more == null;
                if (more != null) {
                    part = mapping.apply(more);
                    next = 0;
                }
            } catch (RuntimeException e) {
                fault = e;
                parts.close();
            }
        }
    }

    @Override
    public @Nullable Object next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return part.get(next++);
    }

    @Override
    public void close() {
        if (fault == null) {
            fault = new AggkitException("The result was closed before its end, as happens when its exchange is done");
        }
        parts.close();
    }
}
