package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.key.Keys;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the groups and rows of one layout as those of another. */
public final class LayoutChange {
    /** The aggregates that the other layout does not have. Nobody changes it. */
    public final BitSet added = new BitSet();

    /** For each of the other's aggregates its place, or -1. */
    final int[] aggregatePlaces;

    /** For each key its place in the other; null if that is the same. */
    final int @Nullable [] keyPlaces;

    /** Whether the other layout has rows travel as they were read. */
    public final boolean fromInputRows;

    private final boolean isSame;
    private final @Nullable String mismatch;
    private final int[] slotSources;
    private final int[] inputSources;

    public LayoutChange(StateLayout from, StateLayout to) {
        isSame = from.equals(to);
        fromInputRows = from.hasPositions();
        mismatch = to.mismatchWith(from)
                .map(why -> "It was sent under another definition, " + from.definition() + ", in which " + why)
                .orElse(null);
        aggregatePlaces = places(from.aggregates(), to.aggregates());
        keyPlaces = order(to.keys(), from.keys());
        slotSources = places(to.slots(), from.slots());
        inputSources = places(to.inputs(), from.inputs());
        added.set(0, to.aggregates().size());
        IntStream.of(aggregatePlaces).filter(place -> place >= 0).forEach(added::clear);
    }

    public void requireNoMismatch() {
        if (mismatch != null) {
            throw new AggkitException(mismatch);
        }
    }

    private static int[] places(List<String> names, List<String> among) {
        return names.stream().mapToInt(among::indexOf).toArray();
    }

    /** The place of each key among the same keys in another order; null if it is the same order. */
    public static int @Nullable [] order(List<String> keys, List<String> among) {
        return keys.equals(among) ? null : places(keys, among);
    }

    /** The aggregates that a row lacks, which lacked these in the other layout. */
    public BitSet lacking(BitSet there) {
        BitSet lacking = (BitSet) added.clone();
        there.stream()
                .map(place -> aggregatePlaces[place])
                .filter(place -> place >= 0)
                .forEach(lacking::set);
        return lacking;
    }

    public Batch preparedRows(Batch rows) {
        Batch own = isSame && rows.width() == slotSources.length ? rows : pick(rows, slotSources);
        // The keys are prepared first.
        return keyPlaces == null ? own : own.withColumn(0, ((Keys) own.column(0)).reordered(keyPlaces));
    }

    public Batch inputRows(Batch rows) {
        return isSame && rows.width() == inputSources.length ? rows : pick(rows, inputSources);
    }

    /** Rows of format 1 end before the {@link LiveExtras}. */
    private static Batch pick(Batch rows, int[] sources) {
        return rows.withColumns(IntStream.of(sources)
                .mapToObj(source -> source < 0 || source >= rows.width()
                        ? ObjectColumn.repeat(null, rows.size())
                        : rows.column(source))
                .toArray(Column[]::new));
    }
}
