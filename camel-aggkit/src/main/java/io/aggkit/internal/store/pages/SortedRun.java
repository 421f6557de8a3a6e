package io.aggkit.internal.store.pages;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Entries in the order of their keys, which never change. A run is a series of segments, and a segment some pages and
 * an index. The number of a block is that of its run, its segment and its page.
 *
 * @param gone how many of its entries only hide older ones
 */
record SortedRun(long id, List<Segment> segments, long bytes, long entries, long gone) {
    static final int MOST_PAGES = 128;
    static final int INDEX = 255;

    /** @param bound no key of it is below this, and each of the segment before is */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Segment(byte[] bound, int pages) {}

    static long blockOf(long run, int segment, int page) {
        return run << Integer.SIZE | (long) segment << Byte.SIZE | page;
    }

    long block(int segment, int page) {
        return blockOf(id, segment, page);
    }

    /** The only segment that may hold the key. */
    int segmentOf(byte[] key) {
        int low = 0;
        for (int high = segments.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (Arrays.compareUnsigned(segments.get(middle).bound, key) <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    void write(Encoder out) {
        LongStream.of(id, bytes, entries, gone).forEach(out::writeLong);
        out.writeAll(segments, segment -> {
            out.writeBytes(segment.bound);
            out.writeLong(segment.pages);
        });
    }

    static SortedRun read(Decoder in) {
        long id = in.readLong();
        long bytes = in.readLong();
        long entries = in.readLong();
        long gone = in.readLong();
        List<Segment> segments = new ArrayList<>();
        in.repeat(() -> segments.add(new Segment(in.readBytes(), in.readBelow(MOST_PAGES + 1))));
        return new SortedRun(id, segments, bytes, entries, gone);
    }
}
