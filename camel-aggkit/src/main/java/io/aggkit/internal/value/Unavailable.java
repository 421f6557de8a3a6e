package io.aggkit.internal.value;

import io.aggkit.AggkitException;
import org.jspecify.annotations.Nullable;

/** Nothing is wrong with the message, but what it needs is not to be had now. Sending it again later may succeed. */
public class Unavailable extends AggkitException {

    public Unavailable(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
