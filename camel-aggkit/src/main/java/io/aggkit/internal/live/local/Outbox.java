package io.aggkit.internal.live.local;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.live.Counters;
import io.aggkit.internal.live.Counters.Counter;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.KeyedProcessor;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Finished groups that wait for delivery, numbered in the order in which they closed. A group's id also has a random
 * prefix, which is new after each load, since a restored store gives the same numbers to other groups.
 */
final class Outbox implements KeyedProcessor.Output {
    private static final int MOST_BYTES_READ = 4 << 20;

    private final Entries entries;
    private final Counters counters;

    /** The prefix of the groups that close from now on. */
    String prefix = UUID.randomUUID().toString();

    record Waiting(String prefix, long number, long rows, StoredValue stored) {
        String messageId(String name) {
            return name + "-" + prefix + "-" + number;
        }

        /** Each call gives a row of its own, since a route may change the body that it is given, and then fail. */
        FinishedGroup group() {
            Decoder in = stored.decoder();
            in.readText();
            in.readLong();
            FinishedGroup group = FinishedGroup.read(in);
            return stored.references().isEmpty() ? group : group.withOwnRow();
        }
    }

    Outbox(Entries entries, Counters counters) {
        this.entries = entries;
        this.counters = counters;
    }

    /** The number of the first group that waits. */
    long delivered() {
        return counters.get(Counter.DELIVERED);
    }

    /** The number that the next group gets. */
    long closed() {
        return counters.get(Counter.CLOSED);
    }

    long size() {
        return closed() - delivered();
    }

    long rowsWaiting() {
        return counters.get(Counter.ROWS_WAITING);
    }

    void startAt(long number) {
        counters.set(Counter.DELIVERED, number);
        counters.set(Counter.CLOSED, number);
    }

    @Override
    public void add(FinishedGroup group) {
        entries.put(Space.OUTBOX.key(counters.add(Counter.CLOSED, 1)), out -> {
            out.writeText(prefix);
            out.writeLong(group.size());
            group.write(out);
        });
        counters.add(Counter.ROWS_WAITING, group.size());
    }

    private Waiting get(long number) {
        StoredValue stored = entries.require(Space.OUTBOX.key(number));
        Decoder in = stored.decoder();
        return new Waiting(in.readText(), number, in.readLong(), stored);
    }

    /** At least one, if one waits. */
    List<Waiting> first(int most) {
        List<Waiting> first = new ArrayList<>();
        for (long bytes = 0; first.size() < Math.min(most, size()) && bytes < MOST_BYTES_READ; ) {
            first.add(get(delivered() + first.size()));
            bytes += first.get(first.size() - 1).stored.bytes().length;
        }
        return first;
    }

    /** Whether the group has not been marked as delivered. A store that has lost commits may have another of its number. */
    boolean holds(Waiting group) {
        return group.number >= delivered()
                && group.number < closed()
                && get(group.number).prefix.equals(group.prefix);
    }

    /** Drops the groups before this number, as a part of a change. */
    void deliveredUpTo(long number) {
        while (delivered() < Math.min(number, closed())) {
            counters.add(Counter.ROWS_WAITING, -get(delivered()).rows);
            entries.remove(Space.OUTBOX.key(counters.add(Counter.DELIVERED, 1)));
        }
    }
}
