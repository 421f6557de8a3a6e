package io.aggkit.internal.store;

/** Another process has the name. */
public final class NameTaken extends StoreException {
    public NameTaken(String message) {
        super(message, null);
    }
}
