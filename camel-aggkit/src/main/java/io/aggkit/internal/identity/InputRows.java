package io.aggkit.internal.identity;

import io.aggkit.internal.codec.Digests;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the rows that share an id within one pass over an input. A row that an error handler sends again keeps its
 * numbers. Any thread may use it.
 */
public final class InputRows {
    private static final Numbers FIRST = new Numbers(0, 0);

    /** Most ids stand once, and take only their place and content here. */
    private @Nullable Firsts seen;

    private @Nullable Repeats repeats;
    private long tag;

    /** How many rows came before this one: with its id, and with its id and content. */
    record Numbers(int sameId, int sameContent) {}

    private static final class Firsts {
        final Long2IntOpenHashMap placeOfId = new Long2IntOpenHashMap(1);
        final LongArrayList placesAndContents = new LongArrayList(2);
    }

    private static final class Repeats {
        final Map<Long, Numbers> given = new HashMap<>();
        final Long2IntOpenHashMap counts = new Long2IntOpenHashMap();
    }

    /** Says what the input is known by when it comes again, unless that has been said. */
    public synchronized void tag(LongSupplier hash) {
        if (tag == 0) {
            tag = hash.getAsLong();
        }
    }

    /** An input that nothing else has named is known by this. */
    synchronized long tagOr(long otherwise) {
        tag = tag == 0 ? otherwise : tag;
        return tag;
    }

    synchronized Numbers number(long id, long content, long place) {
        Firsts all = seen != null ? seen : new Firsts();
        seen = all;
        LongArrayList firsts = all.placesAndContents;
        int first = all.placeOfId.getOrDefault(id, -1);
        if (first < 0) {
            all.placeOfId.put(id, firsts.size());
            firsts.add(place);
            firsts.add(content);
            return FIRST;
        }
        boolean likeFirst = firsts.getLong(first + 1) == content;
        if (likeFirst && firsts.getLong(first) == place) {
            return FIRST;
        }
        Repeats known = repeats != null ? repeats : new Repeats();
        repeats = known;
        long idAndContent = Digests.mix(id, content);
        return known.given.computeIfAbsent(
                Digests.mix(idAndContent, place),
                send -> new Numbers(
                        1 + known.counts.addTo(id, 1), (likeFirst ? 1 : 0) + known.counts.addTo(idAndContent, 1)));
    }
}
