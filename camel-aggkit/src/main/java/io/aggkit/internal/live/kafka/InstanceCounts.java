package io.aggkit.internal.live.kafka;

import io.aggkit.internal.identity.GoneRows;
import io.aggkit.internal.identity.RejectionLog;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** What the partitions of this instance have done, for its status. */
final class InstanceCounts {
    final LongAdder rowsIn = new LongAdder();
    final LongAdder duplicates = new LongAdder();
    final RejectionLog rejections;
    final GoneRows gone;
    final Map<Object, Open> openByTask = new ConcurrentHashMap<>();

    /** @param oldestBegan by the system's clock */
    record Open(long groups, OptionalLong oldestBegan) {}

    InstanceCounts(String name) {
        this.rejections = new RejectionLog(name);
        this.gone = new GoneRows(name);
    }
}
