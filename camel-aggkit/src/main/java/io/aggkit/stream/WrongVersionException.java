package io.aggkit.stream;

import io.aggkit.AggkitException;
import java.io.Serial;

/** Someone else has written since the version that a writer expected. Nothing was written. */
public final class WrongVersionException extends AggkitException {
    @Serial
    private static final long serialVersionUID = 1L;

    public WrongVersionException(String message) {
        super(message);
    }
}
