package io.aggkit.stream;

import io.aggkit.value.AggkitException;
import java.io.Serial;

/** Someone else has written since the version that a writer expected. Nothing was written. */
public final class WrongVersionException extends AggkitException {
    @Serial
    private static final long serialVersionUID = 1L;

    WrongVersionException(String message) {
        super(message);
    }
}
