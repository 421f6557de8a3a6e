package io.aggkit.internal.store;

import io.aggkit.internal.value.Unavailable;
import org.jspecify.annotations.Nullable;

/** The store cannot be reached or written, belongs to another process, or holds something that cannot be read. */
public class StoreException extends Unavailable {

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
