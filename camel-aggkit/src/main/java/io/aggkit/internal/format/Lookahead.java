package io.aggkit.internal.format;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Takes items from a source before their turn. A fault of the source is thrown when it is its turn. */
public final class Lookahead<T> {
    public final Deque<T> items = new ArrayDeque<>();
    private final Next<T> source;
    private @Nullable RuntimeException fault;
    private boolean ended;

    public interface Next<T> {
        /** Null at the end. */
        @Nullable
        T get();
    }

    public Lookahead(Next<T> source) {
        this.source = source;
    }

    /** Adds one to {@link #items}, and gives it; null if there are no more. */
    public @Nullable T pull() {
        try {
            T item = ended || fault != null ? null : source.get();
            ended = item == null && fault == null;
            if (item != null) {
                items.add(item);
            }
            return item;
        } catch (RuntimeException e) {
            fault = e;
            return null;
        }
    }

    /** Whether the source has come to its end without a fault. */
    public boolean hasEnded() {
        return ended;
    }

    /** Null once all that were pulled are taken. */
    public @Nullable T poll() {
        if (items.isEmpty() && fault != null) {
            throw fault;
        }
        return items.poll();
    }
}
