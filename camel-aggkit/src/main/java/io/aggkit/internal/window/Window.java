package io.aggkit.internal.window;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.Micros;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;

/**
 * A window of one key.
 *
 * @param due the first time whose rows do not belong in it. Its parts are those that start from {@code start} up to this.
 */
public record Window(long start, long end, long due) {
    public static final List<String> COLUMNS = List.of("window_start", "window_end");

    /** The column of some starts or ends. */
    public static Column column(long[] times, ZoneId zone) {
        return Column.view(times.length, row -> OffsetDateTime.ofInstant(Micros.toInstant(times[row]), zone));
    }
}
