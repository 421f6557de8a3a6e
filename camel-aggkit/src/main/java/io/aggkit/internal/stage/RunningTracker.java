package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Accumulator;
import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.RowSets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An aggregate of all rows of the partition so far. It is missing for good once it has not seen one of them. */
public final class RunningTracker implements Tracker {
    private final WindowAggregate aggregate;
    private final Accumulator totals;
    private final BitSet gaps = new BitSet(0);
    private int capacity;

    public RunningTracker(WindowAggregate aggregate) {
        this.aggregate = aggregate;
        this.totals = aggregate.accumulator(0);
    }

    private void reserve(int partitions) {
        if (partitions > capacity) {
            capacity = partitions + partitions / 2;
            totals.grow(capacity);
        }
    }

    @Override
    public Column next(@Nullable Batch rows, Places places) {
        int[] partitions = places.partitions();
        reserve(places.partitionCount());
        if (rows == null) {
            IntStream.of(partitions).forEach(gaps::set);
            return ObjectColumn.repeat(null, partitions.length);
        }
        int[] all = RowSets.all(partitions.length);
        Accumulator each = aggregate.accumulator(all.length);
        aggregate.add(each, all, aggregate.read(rows));
        for (int row = 0; row < all.length; row++) {
            try {
                totals.combine(partitions[row], each, row);
            } catch (AggkitException e) {
                // The earlier value may be the bad one, so this row is not set aside.
                throw new AggkitException("At " + rows.origin().describe(row) + ": " + e.getMessage(), e)
                        .inFile(rows.origin().fileName(row));
            }
            each.clear(row);
            each.combine(row, totals, partitions[row]);
        }
        Column results = each.finish(all);
        return gaps.isEmpty()
                ? results
                : ObjectColumn.of(all.length, row -> gaps.get(partitions[row]) ? null : results.get(row));
    }

    @Override
    public void rehearse(Batch rows) {
        aggregate.read(rows);
    }

    /** The bytes, then the objects that they refer to, which are stored as any value is. */
    @Override
    public List<@Nullable Object> stateOf(int partition) {
        if (gaps.get(partition)) {
            return List.of();
        }
        reserve(partition + 1);
        List<Object> objects = new ArrayList<>();
        Encoder out = new Encoder(objects);
        totals.write(partition, out);
        List<@Nullable Object> state = new ArrayList<>(objects);
        state.add(0, out.toBytes());
        return state;
    }

    @Override
    public void restore(int partition, List<@Nullable Object> state) {
        reserve(partition + 1);
        totals.clear(partition);
        if (!state.isEmpty() && state.get(0) instanceof byte[] bytes) {
            totals.merge(
                    partition,
                    new Decoder(
                            bytes,
                            state.stream().skip(1).map(Objects::requireNonNull).toList()));
        } else {
            gaps.set(partition);
        }
    }
}
