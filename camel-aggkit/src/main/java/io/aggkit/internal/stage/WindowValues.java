package io.aggkit.internal.stage;

import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.DoubleColumn;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Repeated;
import io.aggkit.internal.sql.WindowCall;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The results of one window function, for rows that stand one partition after the other and each in its order. */
final class WindowValues {
    private final WindowCall call;
    private final @Nullable WindowAggregate aggregate;
    private final int[] starts;
    private final @Nullable BitSet firstPeers;
    private final Rows rows;
    private final @Nullable RunningTotal running;

    // The next row, with the places of its partition and of its peers, each up to but not including the end
    private int place;
    private int partition;
    private int start;
    private int end;
    private int firstPeer;
    private int endOfPeers;
    private int peerGroups;

    /** The function's arguments. */
    interface Rows {
        /** From one place up to, but without, a later one. */
        Batch range(int from, int to);
    }

    /**
     * @param starts by partition, its first place; then the end of all
     * @param firstPeers the places of the rows that the order does not tie with the row before
     * @param isOnDisk whether there is one partition, of which only some rows can be read at once
     */
    WindowValues(WindowStage.Call call, int[] starts, BitSet firstPeers, Rows rows, boolean isOnDisk) {
        this.call = call.window();
        this.aggregate = call.aggregate();
        this.starts = starts;
        this.firstPeers = needsPeers(call) ? firstPeers : null;
        this.rows = rows;
        this.running = isOnDisk
                        && aggregate != null
                        && this.call.frame().from() == -WindowCall.Frame.UNBOUNDED
                        && !aggregate.accumulator(0).growsWithRows()
                ? new RunningTotal(aggregate, rows)
                : null;
    }

    static boolean needsPeers(WindowStage.Call call) {
        return switch (call.window().kind()) {
            case AGGREGATE -> call.window().frame().takesPeers();
            case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> true;
            case ROW_NUMBER, NTILE, LAG, LEAD -> false;
        };
    }

    /** The results of so many further rows. */
    Column next(int count) {
        return switch (call.kind()) {
            case ROW_NUMBER -> numbers(count, () -> place - start + 1);
            case RANK -> numbers(count, () -> firstPeer - start + 1);
            case DENSE_RANK -> numbers(count, () -> peerGroups);
            case NTILE -> numbers(count, () -> Tracker.tile(place - start, end - start, call.n()));
            case PERCENT_RANK -> shares(count, () -> (firstPeer - start) / Math.max(1.0, end - start - 1));
            case CUME_DIST -> shares(count, () -> (endOfPeers - start) / (double) (end - start));
            case LAG -> shifted(count, -call.n());
            case LEAD -> shifted(count, call.n());
            case AGGREGATE -> aggregated(count, Objects.requireNonNull(aggregate), call.frame());
        };
    }

    private void forEach(int count, IntConsumer action) {
        for (int row = 0; row < count; row++, place++) {
            if (place == end) {
                start = end;
                end = starts[++partition];
                peerGroups = 0;
            }
            if (firstPeers != null && place == endOfPeers) {
                firstPeer = place;
                endOfPeers = firstPeers.nextSetBit(place + 1);
                peerGroups++;
            }
            action.accept(row);
        }
    }

    private Column numbers(int count, LongSupplier number) {
        long[] numbers = new long[count];
        forEach(count, row -> numbers[row] = number.getAsLong());
        return NumberColumn.of(numbers);
    }

    private Column shares(int count, DoubleSupplier share) {
        double[] shares = new double[count];
        forEach(count, row -> shares[row] = share.getAsDouble());
        return new DoubleColumn(shares);
    }

    private Column aggregated(int count, WindowAggregate function, WindowCall.Frame frame) {
        int[] from = new int[count];
        int[] to = new int[count];
        forEach(count, row -> {
            from[row] = within(place + frame.from());
            to[row] = frame.takesPeers() ? endOfPeers : within(place + frame.to() + 1);
        });
        if (running != null) {
            return running.upTo(to);
        }
        int first = Math.min(from[0], end - 1);
        Batch read = rows.range(first, Math.max(first + 1, to[count - 1]));
        for (int row = 0; first > 0 && row < count; row++) {
            from[row] -= first;
            to[row] -= first;
        }
        return function.ofFrames(read, from, to);
    }

    private int within(long wanted) {
        return (int) Math.max(start, Math.min(end, wanted));
    }

    private Column shifted(int count, long distance) {
        IntArrayList having = new IntArrayList(count);
        int firstPlace = place;
        forEach(count, row -> {
            if (place + distance >= start && place + distance < end) {
                having.add(row);
            }
        });
        if (having.isEmpty()) {
            return new Repeated(null, count);
        }
        int[] own = having.toIntArray();
        int[] sources = new int[own.length];
        Arrays.setAll(sources, row -> own[row] - own[0]);
        int first = (int) (firstPlace + own[0] + distance);
        Column values = rows.range(first, first + sources[own.length - 1] + 1).column(0);
        Column spread = values.pick(sources).spread(own, count);
        return values.isVerbatim() ? ObjectColumn.of(count, spread::get).verbatim() : spread;
    }
}
