package io.aggkit.internal.store.pages;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Tells which page of a segment may hold a key, and mostly that none does. It is read in place: the number of pages,
 * where each one's lower bound ends, those bounds, and a Bloom filter.
 */
final class SegmentIndex {
    private static final int BITS_PER_KEY = 10;
    private static final int PROBES = 6;

    private SegmentIndex() {}

    static byte[] write(List<byte[]> bounds, LongArrayList hashes) {
        int head = Character.BYTES * (1 + bounds.size());
        int filter = head + bounds.stream().mapToInt(bound -> bound.length).sum();
        ByteBuffer out = ByteBuffer.allocate(filter + hashes.size() * BITS_PER_KEY / Byte.SIZE + 1);
        out.putChar((char) bounds.size());
        int end = head;
        for (byte[] bound : bounds) {
            end += bound.length;
            out.putChar((char) end);
        }
        bounds.forEach(out::put);
        byte[] index = out.array();
        hashes.forEach((long hash) -> {
            for (int probe = 0; probe < PROBES; probe++) {
                int bit = bitOf(hash, probe, index.length - filter);
                index[filter + bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
            }
        });
        return index;
    }

    private static int bitOf(long hash, int probe, int filterBytes) {
        long spread = Integer.toUnsignedLong((int) hash + probe * (int) (hash >>> Integer.SIZE));
        return (int) ((spread * filterBytes * Byte.SIZE) >>> Integer.SIZE);
    }

    private static int number(byte[] index, int place) {
        return (index[place * Character.BYTES] & 0xFF) << Byte.SIZE | (index[place * Character.BYTES + 1] & 0xFF);
    }

    static boolean mayHold(byte[] index, long hash) {
        int filter = number(index, number(index, 0));
        for (int probe = 0; probe < PROBES; probe++) {
            int bit = bitOf(hash, probe, index.length - filter);
            if ((index[filter + bit / Byte.SIZE] & (1 << (bit % Byte.SIZE))) == 0) {
                return false;
            }
        }
        return true;
    }

    /** The last page whose lower bound is not above the key. */
    static int pageOf(byte[] index, byte[] key) {
        int low = 0;
        for (int high = number(index, 0) - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (Arrays.compareUnsigned(index, number(index, middle), number(index, middle + 1), key, 0, key.length)
                    <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
