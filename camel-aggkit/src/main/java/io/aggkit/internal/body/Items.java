package io.aggkit.internal.body;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.AggkitException;
import io.aggkit.internal.format.Utf8;
import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.stream.BaseStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The items of a body that is no text. The first can be looked at before it is taken. */
final class Items implements Iterator<@Nullable Object>, AutoCloseable {
    private final Object body;
    private final Iterator<?> rest;
    private boolean holdsFirst;
    private final @Nullable Object first;

    Items(Object body) {
        this.body = body;
        this.rest = iteratorOf(body);
        try {
            holdsFirst = rest.hasNext();
            first = holdsFirst ? rest.next() : null;
        } catch (RuntimeException e) {
            Utf8.close(body);
            throw e;
        }
    }

    private static Iterator<?> iteratorOf(Object body) {
        if (body instanceof AbstractCollection<?> rows) {
            return rows.iterator();
        }
        if (body instanceof JsonNode node && !node.isArray()) {
            throw singleRow("one JSON value, not an array");
        }
        if (body instanceof Iterator<?> iterator) {
            return iterator;
        }
        if (body instanceof Iterable<?> iterable) {
            return iterable.iterator();
        }
        if (body instanceof BaseStream<?, ?> stream) {
            return stream.iterator();
        }
        if (body.getClass().isArray()) {
            return IntStream.range(0, java.lang.reflect.Array.getLength(body))
                    .mapToObj(place -> java.lang.reflect.Array.get(body, place))
                    .iterator();
        }
        throw singleRow("a " + body.getClass().getName());
    }

    private static AggkitException singleRow(String what) {
        return new AggkitException(
                "The body is a single row (" + what + "), but this step takes all rows in one body."
                        + " For a row in each message, use the live form aggkit:<operation>:<name>, or a strategy on split or aggregate");
    }

    @Nullable
    Object first() {
        return first;
    }

    @Override
    public boolean hasNext() {
        return holdsFirst || rest.hasNext();
    }

    @Override
    public @Nullable Object next() {
        if (!holdsFirst) {
            return rest.next();
        }
        holdsFirst = false;
        return first;
    }

    @Override
    public void close() {
        Utf8.close(body);
    }
}
