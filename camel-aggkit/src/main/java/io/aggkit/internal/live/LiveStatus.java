package io.aggkit.internal.live;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Figures of a live aggregation. The counts of rows start at 0 with the process.
 *
 * @param goneRows rows that were counted from a file, and are not in its mended version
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
        List<String> unseenColumns,
        @Nullable String fault) {
    public static final LiveStatus NONE = new LiveStatus(0, 0, 0, 0, 0, 0, 0, List.of(), null);

    /** Whether groups wait or are open. The open groups of plain {@code distinct} only remember keys, and are no work. */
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
                unseenColumns,
                why);
    }
}
