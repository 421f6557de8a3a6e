package io.aggkit.internal.live;

import io.aggkit.internal.object.Envelope;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the rows of a name come from: routes, and the partitions of Kafka topics. Any thread may use it. */
public interface Inputs {
    long NO_OFFSET = -1;

    /** In place of an offset, for records of several partitions in one message. */
    long BATCH = -2;

    /** @param input a hash of its name */
    record Source(long input, long offset) {}

    /**
     * @param inputs all that may send
     * @param behind the partitions that have unread records
     * @param passing those that are being read, and whose records do not come to this name here
     * @param ends by partition, the offset after its last record
     */
    record Survey(Set<Long> inputs, Set<Long> behind, Set<Long> passing, Map<Long, Long> ends) {
        /** Whether no partition that it shows as read can have had records by the time of this one. */
        boolean covers(Source source) {
            Long end = ends.get(source.input);
            return source.offset == NO_OFFSET || (end != null && (source.offset < end || ends.size() == 1));
        }
    }

    /** @param member the row's own message, if it is one of a batch */
    Source sourceOf(Envelope message, @Nullable Envelope member);

    /** Whether the routes have started. It waits for nothing. */
    boolean haveStarted();

    /** Notes that the record has come, with all before it. */
    void noteArrival(Source source);

    /**
     * For one thread at a time.
     *
     * @throws Unavailable if a broker does not answer
     */
    Survey survey();

    void close();
}
