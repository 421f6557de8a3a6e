package io.aggkit.internal.column;

import org.jspecify.annotations.Nullable;

/** Takes a cell in the form that its column has it in, so that no object need be made. */
public interface CellSink {
    void value(@Nullable Object value);

    void integer(long value);

    /** Takes the bytes only if they are ASCII, which has one spelling. */
    boolean ascii(byte[] utf8, int start, int length);
}
