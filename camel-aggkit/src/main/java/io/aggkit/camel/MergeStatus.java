package io.aggkit.camel;

import java.time.Duration;
import java.util.List;

/**
 * The figures of a merge since its route started.
 *
 * @param duplicates messages that had been copied before
 * @param dropped messages that {@code where} or the transform left out
 * @param lag the age of the oldest event that a stream source is working on; zero when all have caught up
 * @param sourcesDown the sources that cannot start, cannot be read, or are held up by a failure
 * @param rejected messages whose identity was known with other values
 * @param goneRows rows that were copied from a file, and are not in its mended version
 * @param unseenColumns the columns that {@code where} or {@code messageId} read and no message has had, once there have been messages
 */
public record MergeStatus(
        String name,
        long copied,
        long duplicates,
        long dropped,
        Duration lag,
        List<String> sourcesDown,
        long rejected,
        long goneRows,
        List<String> unseenColumns) {
    /** A merge whose messages were all in order. */
    public MergeStatus(
            String name, long copied, long duplicates, long dropped, Duration lag, List<String> sourcesDown) {
        this(name, copied, duplicates, dropped, lag, sourcesDown, 0, 0, List.of());
    }
}
