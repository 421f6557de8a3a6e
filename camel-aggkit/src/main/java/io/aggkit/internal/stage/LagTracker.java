package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.ShiftedColumn;
import io.aggkit.internal.expr.Expr;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The value of a row some way back in the partition. */
public final class LagTracker implements Tracker {
    private static final int NONE = -1;

    private final Expr argument;
    private final int distance;
    /** By partition: its last values, each at its place modulo the distance. */
    private final List<List<@Nullable Object>> recent = new ArrayList<>();

    private final LongArrayList counts = new LongArrayList();

    // By partition, within one batch: its last row, and its first one that no row has looked back at
    private int[] lastRows = new int[0];
    private int[] oldestRows = new int[0];
    private int[] rowsInBatch = new int[0];

    public LagTracker(Expr argument, int distance) {
        this.argument = argument;
        this.distance = distance;
    }

    private void reserve(int partitions) {
        while (recent.size() < partitions) {
            recent.add(new ArrayList<>(1));
            counts.add(0);
        }
        if (partitions > lastRows.length) {
            lastRows = new int[partitions + partitions / 2];
            oldestRows = new int[lastRows.length];
            rowsInBatch = new int[lastRows.length];
        }
    }

    @Override
    public Column next(@Nullable Batch rows, Places places) {
        int[] partitions = places.partitions();
        Column values = rows == null ? ObjectColumn.repeat(null, partitions.length) : argument.eval(rows);
        reserve(places.partitionCount());
        int[] following = new int[partitions.length];
        int[] sourceRows = new int[partitions.length];
        @Nullable Object[] earlier = new Object[partitions.length];
        for (int row = 0; row < partitions.length; row++) {
            int partition = partitions[row];
            int before = rowsInBatch[partition]++;
            if (before == 0) {
                oldestRows[partition] = row;
            } else {
                following[lastRows[partition]] = row;
            }
            lastRows[partition] = row;
            following[row] = NONE;
            sourceRows[row] = before < distance ? NONE : oldestRows[partition];
            long back = counts.getLong(partition) + before - distance;
            if (before >= distance) {
                oldestRows[partition] = following[oldestRows[partition]];
            } else if (back >= 0) {
                earlier[row] = recent.get(partition).get((int) (back % distance));
            }
        }
        for (int partition : partitions) {
            keepLast(partition, values, following);
        }
        return new ShiftedColumn(values, sourceRows, ObjectColumn.of(earlier));
    }

    private void keepLast(int partition, Column values, int[] following) {
        if (rowsInBatch[partition] >= distance) {
            recent.get(partition).clear();
            counts.set(partition, 0);
        }
        for (int row = rowsInBatch[partition] == 0 ? NONE : oldestRows[partition]; row != NONE; row = following[row]) {
            keep(partition, values.get(row));
        }
        rowsInBatch[partition] = 0;
    }

    private void keep(int partition, @Nullable Object value) {
        List<@Nullable Object> own = recent.get(partition);
        long count = counts.set(partition, counts.getLong(partition) + 1);
        if (own.size() < distance) {
            own.add(value);
        } else {
            own.set((int) (count % distance), value);
        }
    }

    @Override
    public List<@Nullable Object> stateOf(int partition) {
        reserve(partition + 1);
        List<@Nullable Object> inOrder = new ArrayList<>(recent.get(partition));
        Collections.rotate(inOrder, inOrder.size() < distance ? 0 : (int) -(counts.getLong(partition) % distance));
        return inOrder;
    }

    @Override
    public void restore(int partition, List<@Nullable Object> state) {
        reserve(partition + 1);
        recent.get(partition).clear();
        counts.set(partition, 0);
        state.forEach(value -> keep(partition, value));
    }
}
