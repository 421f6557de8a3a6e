package io.aggkit.value;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A fault in a definition or in the data. The message is written for the user. */
public class AggkitException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1L;

    public AggkitException(String message) {
        super(message);
    }

    public AggkitException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
