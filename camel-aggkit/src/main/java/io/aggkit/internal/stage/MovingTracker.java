package io.aggkit.internal.stage;

import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.column.ObjectColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An aggregate of some of the last rows of the partition. It is missing while it has not seen one of them. */
public final class MovingTracker implements Tracker {
    private final WindowAggregate aggregate;
    private final int farthest;
    private final int nearest;
    /** By partition: what it has read of its last rows, one row after the other. */
    private final Map<Integer, List<List<@Nullable Object>>> recent = new HashMap<>();

    /** @param farthest how far back its frame begins, and {@code nearest} how far back it ends */
    public MovingTracker(WindowAggregate aggregate, int farthest, int nearest) {
        this.aggregate = aggregate;
        this.farthest = farthest;
        this.nearest = nearest;
    }

    @Override
    public Column next(@Nullable Batch rows, Places places) {
        int[] partitions = places.partitions();
        @Nullable Object[] results = new Object[partitions.length];
        Batch read = rows == null ? null : aggregate.read(rows);
        Map<Integer, List<Integer>> members =
                IntStream.range(0, partitions.length).boxed().collect(Collectors.groupingBy(row -> partitions[row]));
        members.forEach((partition, own) -> {
            List<List<@Nullable Object>> kept = recent.computeIfAbsent(partition, first -> new ArrayList<>());
            if (read == null) {
                kept.clear();
                return;
            }
            int earlier = kept.size();
            for (int row : own) {
                kept.add(new ArrayList<>(new ColumnList(
                        Column.view(read.width(), slot -> read.column(slot).get(row)))));
            }
            Column totals = totalsOf(kept, earlier, read);
            for (int place = 0; place < own.size(); place++) {
                int row = own.get(place);
                boolean isWhole = earlier + place >= Math.min(farthest, places.places()[row]);
                results[row] = isWhole ? totals.get(place) : null;
            }
            kept.subList(0, Math.max(0, kept.size() - farthest)).clear();
        });
        return ObjectColumn.of(results);
    }

    /** Those of the rows from this one on. */
    private Column totalsOf(List<List<@Nullable Object>> rows, int first, Batch read) {
        Column[] columns = new Column[read.width()];
        Arrays.setAll(
                columns,
                slot -> ObjectColumn.of(rows.size(), row -> rows.get(row).get(slot)));
        return aggregate.ofFrames(
                Batch.of(rows.size(), read.conventions(), columns),
                IntStream.range(first, rows.size())
                        .map(row -> Math.max(0, row - farthest))
                        .toArray(),
                IntStream.range(first, rows.size())
                        .map(row -> Math.max(0, row - nearest + 1))
                        .toArray());
    }

    /** The number of rows, then their values. */
    @Override
    public List<@Nullable Object> stateOf(int partition) {
        List<List<@Nullable Object>> kept = recent.getOrDefault(partition, List.of());
        List<@Nullable Object> state = new ArrayList<>(List.of(kept.size()));
        kept.forEach(state::addAll);
        return state;
    }

    @Override
    public void restore(int partition, List<@Nullable Object> state) {
        List<List<@Nullable Object>> kept = new ArrayList<>();
        int rows = !state.isEmpty() && state.get(0) instanceof Integer count ? count : 0;
        for (int row = 0, width = aggregate.width(); row < rows; row++) {
            kept.add(state.subList(1 + row * width, 1 + (row + 1) * width));
        }
        recent.put(partition, kept);
    }
}
