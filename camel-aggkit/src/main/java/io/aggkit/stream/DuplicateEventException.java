package io.aggkit.stream;

import io.aggkit.AggkitException;
import java.io.Serial;

/** The id of an event is taken. Nothing was written. */
public final class DuplicateEventException extends AggkitException {
    @Serial
    private static final long serialVersionUID = 1L;

    public DuplicateEventException() {
        super("An event with this id is stored already");
    }
}
