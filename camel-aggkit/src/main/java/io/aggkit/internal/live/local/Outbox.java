package io.aggkit.internal.live.local;

import io.aggkit.internal.live.FinishedGroup;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Finished groups that wait for delivery, numbered in the order in which they closed. A group's id also has a random
 * prefix, which is new after each load, since a restored store gives the same numbers to other groups.
 */
final class Outbox {
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private long delivered;
    private long rowsWaiting;

    /** The prefix of the groups that close from now on. */
    String prefix = "";

    record Waiting(String prefix, long number, FinishedGroup group) {
        String messageId(String name) {
            return name + "-" + prefix + "-" + number;
        }
    }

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
        waiting.add(new Waiting(prefix, closed(), group));
        rowsWaiting += group.size();
    }

    List<Waiting> first(int most) {
        return waiting.stream().limit(most).toList();
    }

    /** Whether the group has not been marked as delivered. A store that has lost commits may have another of its number. */
    boolean holds(Waiting group) {
        return group.number >= delivered
                && waiting.stream()
                        .skip(group.number - delivered)
                        .limit(1)
                        .anyMatch(own -> own.prefix.equals(group.prefix));
    }

    /** Drops the groups before this number. */
    void deliveredUpTo(long number) {
        for (; delivered < number && !waiting.isEmpty(); delivered++) {
            rowsWaiting -= waiting.remove().group.size();
        }
    }
}
