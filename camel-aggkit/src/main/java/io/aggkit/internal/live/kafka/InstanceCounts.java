package io.aggkit.internal.live.kafka;

import io.aggkit.internal.identity.GoneRows;
import io.aggkit.internal.identity.RejectionLog;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What the partitions of this instance have done, for its status. */
final class InstanceCounts {
    final LongAdder rowsIn = new LongAdder();
    final LongAdder duplicates = new LongAdder();
    final LongAdder filtered = new LongAdder();
    final RejectionLog rejections;
    final GoneRows gone;
    final Map<Object, Open> openByTask = new ConcurrentHashMap<>();

    /** By task, when it needs to be told which inputs are quiet. */
    final Map<Object, Long> reportDueByTask = new ConcurrentHashMap<>();

    /** @param oldestBegan by the system's clock */
    record Open(
            long groups, OptionalLong oldestBegan, @Nullable Instant eventTime) {}

    InstanceCounts(String name) {
        this.rejections = new RejectionLog(name);
        this.gone = new GoneRows(name);
    }
}
