package io.aggkit.internal.aggregate;

import org.jspecify.annotations.Nullable;

/** An aggregate of a set of rows that changes a row at a time. The rows are those of one batch of arguments. */
public interface Sliding {
    void enter(int row);

    void leave(int row);

    @Nullable
    Object result();
}
