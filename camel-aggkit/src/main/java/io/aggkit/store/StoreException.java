package io.aggkit.store;

import io.aggkit.value.Unavailable;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** The store cannot be reached or written, belongs to another process, or holds something that cannot be read. */
public final class StoreException extends Unavailable {
    @Serial
    private static final long serialVersionUID = 1L;

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
