package io.aggkit.internal.aggregate;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.spill.Workspace;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** An aggregate with {@code over}, and its filter. */
public record WindowAggregate(Aggregate aggregate, @Nullable Expr filter) {
    /** All that it reads of some rows: see {@link Aggregate#evaluate}. */
    public Batch read(Batch rows) {
        return rows.withColumns(Aggregate.evaluate(aggregate.arguments(), filter, rows));
    }

    public int width() {
        return aggregate.arguments().size() + (filter == null ? 0 : 1);
    }

    /** One with this many empty groups. */
    public Accumulator accumulator(int groups) {
        Accumulator accumulator = aggregate.accumulators().get();
        accumulator.grow(groups);
        return accumulator;
    }

    public void add(Accumulator accumulator, int[] groups, Batch read) {
        Aggregate.add(accumulator, groups, arguments(read), passed(read));
    }

    /** The result for all these rows, which may be more than the heap holds. */
    public Column ofAll(Iterable<Batch> read, long rows, Workspace space) {
        Iterable<Batch> later = () -> StreamSupport.stream(read.spliterator(), false)
                .map(batch -> Aggregate.passing(arguments(batch), passed(batch)))
                .iterator();
        return Aggregate.finishLarge(accumulator(1), 0, later, rows, space);
    }

    /** See {@link RowFrames}. */
    public Column ofFrames(Batch read, int[] from, int[] to) {
        return RowFrames.of(aggregate, arguments(read), passed(read), from, to);
    }

    private Batch arguments(Batch read) {
        return read.withColumns(IntStream.range(0, aggregate.arguments().size())
                .mapToObj(read::column)
                .toArray(Column[]::new));
    }

    private @Nullable Column passed(Batch read) {
        return filter == null ? null : read.column(read.width() - 1);
    }
}
