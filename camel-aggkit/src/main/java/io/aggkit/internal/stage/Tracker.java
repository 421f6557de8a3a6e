package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Works out one function of a row and those before it in its partition, as the rows come. */
public interface Tracker {
    /**
     * Where the rows of a batch stand.
     *
     * @param partitions the number of each row's partition
     * @param places how many rows came before each in its partition
     * @param sizes by partition, how many rows it has in all; known only if the input was counted first
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Places(int[] partitions, long[] places, int partitionCount, IntToLongFunction sizes) {}

    /** @param rows null if their values are not at hand, and no result is needed */
    Column next(@Nullable Batch rows, Places places);

    /** Reads what it needs of some rows, and changes nothing. */
    default void rehearse(Batch rows) {}

    /** What it has to know of a partition's rows so far. */
    default List<@Nullable Object> stateOf(int partition) {
        return List.of();
    }

    /** Takes the place of what it knows of the partition.
     *
     * @param state none if the partition has had rows, but none since this function is in use */
    default void restore(int partition, List<@Nullable Object> state) {}

    static Tracker rowNumbers() {
        return (rows, places) -> numbers(places, row -> places.places[row] + 1);
    }

    static Tracker tiles(int tiles) {
        return (rows, places) -> numbers(
                places, row -> tile(places.places[row], places.sizes.applyAsLong(places.partitions[row]), tiles));
    }

    /** From 1. The first tiles take one row more where the rows do not divide evenly. */
    static long tile(long place, long rows, int tiles) {
        long small = rows / tiles;
        long inLarger = rows % tiles * (small + 1);
        return 1 + (place < inLarger ? place / (small + 1) : rows % tiles + (place - inLarger) / small);
    }

    private static Column numbers(Places places, IntToLongFunction numberOfRow) {
        NumberColumn numbers = new NumberColumn(places.places.length);
        for (int row = 0; row < numbers.size(); row++) {
            numbers.set(row, numberOfRow.applyAsLong(row), 0);
        }
        return numbers;
    }
}
