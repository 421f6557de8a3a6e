package io.aggkit.live;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Finished groups that wait for delivery, numbered in the order in which they closed. */
final class Outbox {
    private final Deque<FinishedGroup> waiting = new ArrayDeque<>();
    private long delivered;
    private long rowsWaiting;

    /** The number of the first group that waits. */
    long delivered() {
        return delivered;
    }

    /** The number that the next group gets. */
    long closed() {
        return delivered + waiting.size();
    }

    int size() {
        return waiting.size();
    }

    long rowsWaiting() {
        return rowsWaiting;
    }

    void startAt(long number) {
        delivered = number;
    }

    void add(FinishedGroup group) {
        waiting.add(group);
        rowsWaiting += group.size();
    }

    List<FinishedGroup> first(int most) {
        return waiting.stream().limit(most).toList();
    }

    /** Drops the groups before this number. */
    void deliveredUpTo(long number) {
        for (; delivered < number && !waiting.isEmpty(); delivered++) {
            rowsWaiting -= waiting.remove().size();
        }
    }
}
