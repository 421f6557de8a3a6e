package io.aggkit.internal.operator;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.window.Windows;

/**
 * The windows of a plan, and the prepared columns that they read.
 *
 * @param time the rows' times
 * @param place a free slot for the rows' places in the input, if the windows overlap
 */
public record WindowSlots(Windows windows, int time, int place) {
    public NumberColumn timesOf(Batch prepared) {
        return prepared.column(time).readNumbers(prepared.conventions());
    }

    /** That of the first row; 0 where none are needed. */
    public long placeOf(Batch prepared) {
        return place != Grouper.UNUSED && prepared.column(place).get(0) instanceof Long own ? own : 0;
    }

    /** Numbers the rows from here on, where that is needed. */
    public Batch withPlaces(Batch prepared, long first) {
        return place == Grouper.UNUSED
                ? prepared
                : prepared.withColumn(place, Column.view(prepared.size(), row -> first + row));
    }
}
