package io.aggkit.live;

import org.jspecify.annotations.Nullable;

/**
 * Figures of a live aggregation. The counts of rows start at 0 with the process.
 *
 * @param rejected records that Kafka held, but that could not be used
 * @param fault why the store could not be used when it was last tried
 */
public record LiveStatus(
        long rowsIn,
        long duplicates,
        long rejected,
        long openGroups,
        long oldestGroupMillis,
        long waitingGroups,
        @Nullable String fault) {}
