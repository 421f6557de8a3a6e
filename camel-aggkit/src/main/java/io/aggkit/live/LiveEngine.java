package io.aggkit.live;

import io.aggkit.rows.Source;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Values;

/** A running live aggregation: messages go in, and finished groups go to a receiver. Any thread may call it. */
public interface LiveEngine extends AutoCloseable {
    /** Takes a message wholly, or throws and changes nothing. It waits while too many groups wait for delivery. */
    Receipt add(Source message);

    /** Closes all open groups, and returns once they are delivered. */
    void flush();

    /** Starts delivering to this receiver. There is one at a time. */
    void attach(Receiver receiver);

    /** Stops delivering, after the delivery that is under way. */
    void detach();

    LiveStatus status();

    @Override
    void close();

    static AggkitException hasConsumerAlready(String name) {
        return new AggkitException(
                Values.quote(name) + " has a consumer already. To send groups to several routes, use multicast");
    }

    /** Stands for the commit that makes a message safe. Messages that share a commit have equal receipts. */
    interface Receipt {
        /** Returns when the message is safe, and throws if it may not be. */
        void await();
    }

    interface Receiver {
        /**
         * Returns if the group counts as delivered. If it throws, the group comes again, with the same id.
         *
         * @param group as the operation gave it, before {@code outputClass} and {@code outputFormat}
         */
        void receive(String messageId, FinishedGroup group) throws Exception;
    }
}
