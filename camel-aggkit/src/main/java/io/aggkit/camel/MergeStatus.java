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
 */
public record MergeStatus(
        String name, long copied, long duplicates, long dropped, Duration lag, List<String> sourcesDown) {}
