package io.aggkit.internal.object;

import org.jspecify.annotations.Nullable;

/** The message that a row came in. Among the rows of a body, an envelope stands for its own body. */
public interface Envelope {
    /** Under this name {@link #header} gives all headers that can be stored, in their stored form. */
    String ALL_HEADERS = "\0";

    Envelope NONE = new Envelope() {
        @Override
        public @Nullable Object body() {
            return null;
        }

        @Override
        public @Nullable Object header(String name) {
            return null;
        }
    };

    @Nullable
    Object body();

    @Nullable
    Object header(String name);

    /** The name of the file that the message is, or was cut from. */
    default @Nullable String fileName() {
        return null;
    }
}
