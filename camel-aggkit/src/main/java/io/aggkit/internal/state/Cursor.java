package io.aggkit.internal.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Goes through entries, those that are {@linkplain StoredValue#GONE gone} too. */
public interface Cursor {
    /** Moves to the next entry, or to the first. */
    boolean next();

    byte[] key();

    StoredValue value();

    /** The next entries that are not gone, for as long as they are in this space. */
    default List<Map.Entry<byte[], byte[]>> take(Space space, int most) {
        List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();
        while (entries.size() < most && next() && Space.of(key()) == space) {
            if (!value().isGone()) {
                entries.add(Map.entry(key(), value().bytes()));
            }
        }
        return entries;
    }
}
