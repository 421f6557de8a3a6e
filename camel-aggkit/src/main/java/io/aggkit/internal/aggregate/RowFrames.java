package io.aggkit.internal.aggregate;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate for each of many frames of rows. A frame is the rows from one up to, not including, another, and neither
 * of these goes back from one frame to the next. So each row enters once and leaves once, however long the frames are.
 */
public final class RowFrames {
    static final int ROWS_AT_ONCE = 4096;

    private RowFrames() {}

    /** @param passed missing for the rows that do not count; null if all do */
    public static Column of(Aggregate aggregate, Batch arguments, @Nullable Column passed, int[] from, int[] to) {
        Accumulator kind = aggregate.accumulators().get();
        Column counting = kind.skipsMissing() ? arguments.column(0) : passed;
        if (counting == null) {
            return of(aggregate.accumulators(), arguments, from, to);
        }
        int[] before = new int[arguments.size() + 1];
        for (int row = 0; row < arguments.size(); row++) {
            before[row + 1] = before[row] + (counting.isMissing(row) ? 0 : 1);
        }
        return of(
                aggregate.accumulators(),
                arguments.select(counting.presentRows()),
                IntStream.of(from).map(row -> before[row]).toArray(),
                IntStream.of(to).map(row -> before[row]).toArray());
    }

    private static Column of(Supplier<Accumulator> accumulators, Batch arguments, int[] from, int[] to) {
        Accumulator kind = accumulators.get();
        if (!kind.growsWithRows()) {
            return new FrameTotals(accumulators, arguments).of(from, to);
        }
        Sliding sliding = kind.sliding(arguments);
        return sliding != null ? slid(sliding, from, to) : onDemand(accumulators, arguments, from, to);
    }

    private static Column slid(Sliding sliding, int[] from, int[] to) {
        @Nullable Object[] results = new Object[from.length];
        int first = 0;
        int end = 0;
        for (int frame = 0; frame < results.length; frame++) {
            boolean isSame = frame > 0 && from[frame] == first && to[frame] == end;
            for (; first < Math.min(from[frame], end); first++) {
                sliding.leave(first);
            }
            first = from[frame];
            for (end = Math.max(end, first); end < to[frame]; end++) {
                sliding.enter(end);
            }
            results[frame] = isSame ? results[frame - 1] : sliding.result();
        }
        return ObjectColumn.of(results);
    }

    /** For results that are as large as their frames, and so are made only for the rows that are looked at. */
    private static Column onDemand(Supplier<Accumulator> accumulators, Batch arguments, int[] from, int[] to) {
        record Result(int from, int to, @Nullable Object value) {}
        AtomicReference<Result> latest = new AtomicReference<>(new Result(-1, -1, null));
        // Any thread may look, and a batch works out its columns when it is first asked.
        Batch rows = arguments.detached();
        return Column.view(from.length, frame -> {
            Result known = Objects.requireNonNull(latest.get());
            if (known.from != from[frame] || known.to != to[frame]) {
                Batch own = rows.select(IntStream.range(from[frame], to[frame]).toArray());
                known = new Result(from[frame], to[frame], Aggregate.ofAll(accumulators, own));
                latest.set(known);
            }
            return known.value;
        });
    }
}
