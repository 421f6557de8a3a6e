package io.aggkit.internal.key;

import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One key, for use in a map. {@code 7} and {@code "7"} give equal keys. */
public class Key {

    protected final long[] words;
    private final int hash;

    protected Key(long[] words) {
        this(words, Keys.hash(words, 0, words.length));
    }

    Key(long[] words, int hash) {
        this.words = words;
        this.hash = hash;
    }

    /** The key of a value's plain spelling, which no time zone changes. */
    public static Key of(@Nullable Object value, Conventions conventions) {
        return new Keys(1, conventions, false, ObjectColumn.repeat(value, 1)).get(0);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Key key && Arrays.equals(words, key.words);
    }

    @Override
    public final int hashCode() {
        return hash;
    }
}
