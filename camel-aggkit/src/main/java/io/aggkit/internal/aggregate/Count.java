package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import java.util.Arrays;

/** Counts rows, or those where the argument has a value. */
final class Count implements Accumulator {
    private long[] counts = new long[0];

    @Override
    public void grow(int capacity) {
        counts = Arrays.copyOf(counts, capacity);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        Column values = arguments.width() == 0 ? null : arguments.column(0);
        for (int row = 0; row < groups.length; row++) {
            if (values == null || !values.isMissing(row)) {
                counts[groups[row]]++;
            }
        }
    }

    @Override
    public Sliding sliding(Batch arguments) {
        Column values = arguments.column(0);
        return new Sliding() {
            private long count;

            @Override
            public void enter(int row) {
                count += values.isMissing(row) ? 0 : 1;
            }

            @Override
            public void leave(int row) {
                count -= values.isMissing(row) ? 0 : 1;
            }

            @Override
            public Object result() {
                return count;
            }
        };
    }

    long of(int group) {
        return counts[group];
    }

    @Override
    public Column finish(int[] groups) {
        NumberColumn result = new NumberColumn(groups.length);
        for (int i = 0; i < groups.length; i++) {
            result.set(i, counts[groups[i]], 0);
        }
        return result;
    }

    @Override
    public void combine(int group, Accumulator other, int otherGroup) {
        counts[group] += ((Count) other).counts[otherGroup];
    }

    @Override
    public void write(int group, Encoder out) {
        out.writeLong(counts[group]);
    }

    @Override
    public void merge(int group, Decoder in) {
        long count = in.readLong();
        in.require(count >= 0);
        counts[group] += count;
    }

    @Override
    public void clear(int group) {
        counts[group] = 0;
    }
}
