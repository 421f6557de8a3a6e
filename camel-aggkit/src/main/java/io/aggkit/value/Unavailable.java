package io.aggkit.value;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** Nothing is wrong with the message, but what it needs is not to be had now. Sending it again later may succeed. */
public class Unavailable extends AggkitException {
    @Serial
    private static final long serialVersionUID = 1L;

    public Unavailable(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
