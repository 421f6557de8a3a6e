package io.aggkit.internal.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes result rows in a format, one at a time. */
public interface TextOutput {
    void write(@Nullable Object row) throws IOException;

    /** Passes on what was written so far. */
    void flush() throws IOException;

    void end() throws IOException;
}
