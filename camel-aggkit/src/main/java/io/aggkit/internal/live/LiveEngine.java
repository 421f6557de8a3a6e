package io.aggkit.internal.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.exec.Stopwatch;
import io.aggkit.internal.identity.FileReceiver;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.value.Unavailable;
import io.aggkit.internal.value.Values;
import org.jspecify.annotations.Nullable;

/** A running live aggregation: messages go in, and finished groups go to a receiver. Any thread may call it. */
public interface LiveEngine extends MessageTaker, FileReceiver, AutoCloseable {
    @Override
    default Receipt add(Body message, @Nullable Receipt earlier) {
        return add(message, earlier, MessageTimes.NONE);
    }

    /** @param times is shown the rows, and tells what follows from them for event time */
    Receipt add(Body message, @Nullable Receipt earlier, MessageTimes times);

    /** Passes on what is known about the inputs, after all messages so far. */
    void report(Progress progress);

    /** When, by the clock, a report that tells which inputs are quiet is needed. It waits for nothing. */
    long reportDue();

    /** Gives open groups, with all rows that have been acknowledged. */
    Answer ask(Question question);

    /** Closes the open groups of a key, and returns once they are delivered. */
    void flush(GroupKey key);

    RejectedRows rejected();

    /** Closes all open groups, and returns once they are delivered. */
    void flush();

    /** Starts delivering to this receiver. There is one at a time. */
    void attach(Receiver receiver);

    /** Stops delivering, after the delivery that is under way. */
    void detach();

    LiveStatus status();

    /** How many rows this process has left out by the definition, since its start. It waits for nothing. */
    long filteredRows();

    /** This process's writes that made rows safe. It waits for nothing. */
    Stopwatch.Reading commitTimes();

    /** False while another replica has its groups. */
    default boolean isOwner() {
        return true;
    }

    @Override
    void close();

    static AggkitException hasConsumerAlready(String name) {
        return new AggkitException(
                Values.quote(name) + " has a consumer already. To send groups to several routes, use multicast");
    }

    /** A message was not taken, since one that has to come before it was lost in a failed commit. */
    final class EarlierRowLost extends Unavailable {

        public EarlierRowLost() {
            super("The store has failed again while earlier rows were written. Send the message again", null);
        }
    }

    /** Stands for the commit that makes a message safe. */
    interface Receipt {
        /** For a message that needs no commit, or has had it. */
        Receipt SAFE = () -> {};
        /** Returns when the message is safe, and throws if it may not be. */
        void await();

        /** Whether {@link #await} would return or throw at once. */
        default boolean isDone() {
            return true;
        }

        /** Whether it can be known, after a failure, if the message was stored after all. */
        default boolean canRepeat() {
            return false;
        }

        /** After a failure, takes the message again unless it was stored after all. */
        default Receipt again(@Nullable Receipt earlier) {
            return this;
        }

        /** The one that its engine gave. */
        default Receipt original() {
            return this;
        }

        /** The same, whose {@link #await} also does this once the message is safe. */
        default Receipt then(Runnable work) {
            Receipt first = this;
            return new Receipt() {
                @Override
                public void await() {
                    first.await();
                    work.run();
                }

                @Override
                public boolean isDone() {
                    return first.isDone();
                }

                @Override
                public boolean canRepeat() {
                    return first.canRepeat();
                }

                @Override
                public Receipt again(@Nullable Receipt earlier) {
                    return first.again(earlier).then(work);
                }

                @Override
                public Receipt original() {
                    return first.original();
                }
            };
        }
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
