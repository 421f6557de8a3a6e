package io.aggkit.internal.aggregate;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Finds the value at a place in the sorted order of more doubles than the heap holds. Each pass over them settles 16 more of its bits. */
final class LargeSelection {
    private static final int BITS = 16;
    private static final int MOST_HELD = 1 << 26;

    private final Consumer<DoubleConsumer> values;
    private final long mostHeld;
    private final long[] firstCounts;

    /** @param values shows them all, each time that it is asked */
    LargeSelection(Consumer<DoubleConsumer> values, long room) {
        this.values = values;
        this.mostHeld = Math.min(MOST_HELD, room / Long.BYTES);
        this.firstCounts = count(0, 0);
    }

    long size() {
        return LongStream.of(firstCounts).sum();
    }

    /** Bits that are in the order of the values, as numbers without a sign. */
    private static long bitsOf(double value) {
        long bits = Double.doubleToRawLongBits(value);
        return bits ^ (bits >> (Long.SIZE - 1) | Long.MIN_VALUE);
    }

    private static double valueOf(long bits) {
        return Double.longBitsToDouble(bits ^ (~bits >> (Long.SIZE - 1) | Long.MIN_VALUE));
    }

    /** By their next bits, how many values begin with the known ones. */
    private long[] count(long known, int knownBits) {
        long[] counts = new long[1 << BITS];
        values.accept(value -> {
            long bits = bitsOf(value);
            if (knownBits == 0 || bits >>> (Long.SIZE - knownBits) == known) {
                counts[(int) (bits << knownBits >>> (Long.SIZE - BITS))]++;
            }
        });
        return counts;
    }

    /** The value at a place, and the next one if that is known by then. */
    double[] from(long place) {
        long left = place;
        long known = 0;
        long[] counts = firstCounts;
        for (int knownBits = BITS; ; knownBits += BITS) {
            int digit = 0;
            while (left >= counts[digit]) {
                left -= counts[digit++];
            }
            known = known << BITS | digit;
            if (knownBits == Long.SIZE) {
                return left + 1 < counts[digit]
                        ? new double[] {valueOf(known), valueOf(known)}
                        : new double[] {valueOf(known)};
            }
            if (counts[digit] <= mostHeld) {
                return among(known, knownBits, (int) counts[digit], (int) left);
            }
            counts = count(known, knownBits);
        }
    }

    private double[] among(long known, int knownBits, int count, int place) {
        DoubleArrayList held = new DoubleArrayList(count);
        values.accept(value -> {
            if (bitsOf(value) >>> (Long.SIZE - knownBits) == known) {
                held.add(value);
            }
        });
        double[] all = held.elements();
        Quantile.select(all, count, place);
        return DoubleStream.concat(DoubleStream.of(all[place]), Arrays.stream(all, place + 1, count).min().stream())
                .toArray();
    }
}
