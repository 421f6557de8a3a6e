package io.aggkit.internal.state;

import org.jspecify.annotations.Nullable;

/** Entries that can be read in the order of their keys. */
public interface SortedEntries {
    /** From this key on, at least to the end of its space. Without a key, all. */
    Cursor from(byte @Nullable [] key);
}
