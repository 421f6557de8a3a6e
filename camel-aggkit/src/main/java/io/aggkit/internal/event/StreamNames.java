package io.aggkit.internal.event;

import org.jspecify.annotations.Nullable;

/** A stream is named by its category and, after the first hyphen, its id. The id can be absent. */
public final class StreamNames {
    private StreamNames() {}

    public static String of(String category, @Nullable String id) {
        return id == null ? category : category + "-" + id;
    }

    static String category(String stream) {
        int hyphen = stream.indexOf('-');
        return hyphen < 0 ? stream : stream.substring(0, hyphen);
    }

    public static @Nullable String id(String stream) {
        int hyphen = stream.indexOf('-');
        return hyphen < 0 ? null : stream.substring(hyphen + 1);
    }
}
