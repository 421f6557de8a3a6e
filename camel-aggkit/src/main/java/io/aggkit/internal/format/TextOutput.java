package io.aggkit.internal.format;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes result rows in a format, one at a time. */
public interface TextOutput {
    void write(@Nullable Object row) throws IOException;

    /** Passes on what was written so far. */
    void flush() throws IOException;

    void end() throws IOException;

    /** Writes some neighbouring rows, and ends. */
    default void writeAll(Column rows, int from, int to) throws IOException {
        for (int row = from; row < to; row++) {
            write(rows.get(row));
        }
        end();
    }

    static AggkitException unwritable(Format format, IOException cause) {
        return new AggkitException("The result cannot be written as " + format + ": " + cause.getMessage(), cause);
    }
}
