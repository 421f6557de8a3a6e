package io.aggkit.internal.state;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The blocks that were read last. Those that spare a read of others, the filters, are the last to go. */
public final class PageCache {
    private static final int BYTES_BESIDE_CONTENT = 100;
    private static final int LEAST_PART_FOR_PAGES = 8;

    public final long bytes;
    private final Recent pages = new Recent();
    private final Recent filters = new Recent();

    /** @param owner tells the blocks of one reader from all others, by its identity */
    public record Place(Object owner, long block) {
        @Override
        public int hashCode() {
            return (int) HashCommon.mix(block) + owner.hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Place place && block == place.block && owner.equals(place.owner);
        }
    }

    private static final class Recent {
        final Map<Place, byte[]> blocks = new LinkedHashMap<>(16, 0.75f, true);
        long bytes;

        void count(byte @Nullable [] block, int sign) {
            bytes += block == null ? 0 : (long) sign * (block.length + BYTES_BESIDE_CONTENT);
        }
    }

    PageCache(long bytes) {
        this.bytes = bytes;
    }

    public synchronized byte @Nullable [] get(Place place, boolean isFilter) {
        return (isFilter ? filters : pages).blocks.get(place);
    }

    public synchronized void put(Place place, boolean isFilter, byte[] block) {
        Recent own = isFilter ? filters : pages;
        own.count(own.blocks.put(place, block), -1);
        own.count(block, 1);
        while (pages.bytes + filters.bytes > bytes) {
            Recent giving = pages.bytes > bytes / LEAST_PART_FOR_PAGES ? pages : filters;
            Iterator<byte[]> oldest = giving.blocks.values().iterator();
            giving.count(oldest.next(), -1);
            oldest.remove();
        }
    }

    public synchronized void remove(Place place, boolean isFilter) {
        Recent own = isFilter ? filters : pages;
        own.count(own.blocks.remove(place), -1);
    }
}
