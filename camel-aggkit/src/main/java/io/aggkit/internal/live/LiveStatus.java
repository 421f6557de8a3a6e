package io.aggkit.internal.live;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Figures of a live aggregation. The counts of rows start at 0 with the process.
 *
 * @param goneRows rows that were counted from a file, and are not in its mended version
 * @param eventTime null without windows, and while an input has had no row
 * @param unseenColumns the columns in use that no row has had, once there have been rows
 * @param fault why the store could not be used when it was last tried
 */
public record LiveStatus(
        long rowsIn,
        long duplicates,
        long rejected,
        long openGroups,
        long oldestGroupMillis,
        long waitingGroups,
        long goneRows,
        long lateRows,
        @Nullable Instant eventTime,
        List<String> unseenColumns,
        @Nullable String fault) {
    public static final LiveStatus NONE = new LiveStatus(0, 0, 0, 0, 0, 0, 0, 0, null, List.of(), null);

    /** Whether groups wait or are open. Those that {@linkplain LivePlan#onlyRemembers only remember} are no work. */
    public boolean hasWork(boolean onlyRemembersKeys) {
        return waitingGroups > 0 || (openGroups > 0 && !onlyRemembersKeys);
    }

    public LiveStatus withFault(String why) {
        return new LiveStatus(
                rowsIn,
                duplicates,
                rejected,
                openGroups,
                oldestGroupMillis,
                waitingGroups,
                goneRows,
                lateRows,
                eventTime,
                unseenColumns,
                why);
    }
}
