package io.aggkit;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A fault in a definition or in the data. The message is written for the user. */
public class AggkitException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1L;

    private @Nullable String file;

    public AggkitException(String message) {
        super(message);
    }

    public AggkitException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Has the message begin with the name of the file that was being read, if there is one. */
    public final AggkitException inFile(@Nullable String name) {
        file = file != null ? file : name;
        return this;
    }

    @Override
    public @Nullable String getMessage() {
        return file == null ? super.getMessage() : file + ": " + super.getMessage();
    }
}
