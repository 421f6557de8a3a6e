package io.aggkit.internal.result;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.JoinedColumn;
import io.aggkit.internal.value.ResultHints;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of a result, made as they are asked for. */
final class RowIterator implements Iterator<@Nullable Object>, Closeable, ResultHints.Known {
    private static final int PEEKS_PER_HEAP = 8;

    private final ResultParts parts;
    private final UnaryOperator<Column> mapping;
    private Column part;
    private int next;
    private boolean ended;
    /** Kept, so that a cut-off result never passes for a whole one. */
    private @Nullable RuntimeException fault;

    private final ResultHints reading;

    /** @param first rows that are finished already */
    RowIterator(Column first, ResultParts parts, UnaryOperator<Column> mapping, ResultHints reading) {
        this.part = first;
        this.reading = reading;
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

    /** The first rows, up to about this many, or as the heap has room. Call it before any is taken. */
    Column peek(int rows) {
        readAhead();
        List<Column> all = new ArrayList<>(List.of(part));
        long room = Runtime.getRuntime().maxMemory() / PEEKS_PER_HEAP;
        for (int size = part.size(); size < rows && room > 0 && !ended; ) {
            Column more = parts.next();
            ended = more == null;
            if (more != null) {
                all.add(mapping.apply(more));
                size += more.size();
                room -= more.bytes();
            }
        }
        part = JoinedColumn.of(all);
        return part;
    }

    @Override
    public ResultHints reading() {
        return reading;
    }

    @Override
    public @Nullable Object next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return part.get(next++);
    }

    /** Some of the next rows, as they lie together; none at the end. */
    Column nextPart(ToIntFunction<Column> mostRows) {
        readAhead();
        int from = next;
        next += Math.min(part.size() - from, mostRows.applyAsInt(part));
        return next - from == part.size() && from == 0 ? part : part.slice(from, next);
    }

    @Override
    public void close() {
        if (fault == null) {
            fault = new AggkitException("The result was closed before its end, as happens when its exchange is done");
        }
        parts.close();
    }
}
