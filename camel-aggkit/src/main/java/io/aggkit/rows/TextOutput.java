package io.aggkit.rows;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes result rows as text, one at a time. */
interface TextOutput {
    void write(@Nullable Object row) throws IOException;

    /** Passes on what was written so far. */
    void flush() throws IOException;

    void end() throws IOException;
}
