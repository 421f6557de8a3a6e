package io.aggkit.kafka;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the partitions of this instance have done, for its status. */
final class Counters {
    static final String REASON_HEADER = "AggkitReason";

    private static final Logger LOG = LoggerFactory.getLogger(Counters.class);

    final LongAdder rowsIn = new LongAdder();
    final LongAdder duplicates = new LongAdder();
    final LongAdder rejected = new LongAdder();
    final Map<Object, Open> openByTask = new ConcurrentHashMap<>();

    record Open(long groups, long oldestMillis) {}

    /** Reports a record that cannot be used, and gives the headers of its copy in the topic of rejected records. */
    Headers reject(String topic, int partition, long offset, RuntimeException cause) {
        String reason = topic + "-" + partition + " at offset " + offset + ": " + cause.getMessage();
        LOG.error("A record goes to the topic of rejected records. {}", reason);
        rejected.increment();
        return new RecordHeaders().add(REASON_HEADER, reason.getBytes(StandardCharsets.UTF_8));
    }
}
