package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.live.Counters.Counter;
import java.util.Objects;

/** Puts what format 1 stored into a processor of the definition that it was stored under, inside one change. */
public final class FormatOneImport {
    private static final int STEPS_BETWEEN_ROOM = 512;

    private final KeyedProcessor state;
    private long steps;

    public FormatOneImport(KeyedProcessor state) {
        this.state = state;
    }

    private void step(int count) {
        steps += count;
        if (steps >= STEPS_BETWEEN_ROOM) {
            steps = 0;
            state.makeRoom();
        }
    }

    /** Reads a key and its group. */
    public void group(Decoder in) {
        StoredKey key = StoredKey.read(in);
        OpenGroup group = OpenGroup.readFormatOne(state.rules, in);
        state.groups.restore(key, group);
        state.at(Math.max(state.now(), group.touched));
        step(1);
    }

    public void positions(Decoder in) {
        state.intake.read(in);
        step(1);
    }

    /** Reads a piece of the table of identities. */
    public void identities(Decoder in) {
        long now = state.now();
        in.readLong();
        while (in.hasMore()) {
            Identity hash = new Identity(in.readLong(), in.readLong(), 0);
            long[] places = {in.readLong()};
            state.identities.now = in.readLong();
            state.identities.put(hash, places);
            now = Math.max(now, noteIdentity(state.identities.now));
            step(1);
        }
        state.at(now);
    }

    private long noteIdentity(long time) {
        state.counters.set(Counter.LAST_OF_FORMAT_ONE, Math.max(time, state.counters.get(Counter.LAST_OF_FORMAT_ONE)));
        return time;
    }

    /** Reads a time, identities and prepared rows, and adds those. */
    public void rows(Decoder in) {
        // Format 1 followed a clock that was set back.
        state.at(Math.max(state.now(), in.readLong()));
        in.repeat(() -> {
            state.seen.rememberFromFormatOne(Identity.readFormatOne(in));
            noteIdentity(state.now());
        });
        while (in.hasMore()) {
            Batch rows = StoredBatches.read(in, state.plan.plan().projection().conventions());
            state.addPrepared(
                    state.plan.unchanged.preparedRows(rows),
                    KeyedProcessor.NOTHING_LACKING,
                    (row, reason, problem) -> {});
            step(rows.size());
        }
    }

    /** Reads a key and a reason, and closes that group. */
    public void closed(Decoder in) {
        StoredGroup group = state.groups.find(GroupTable.keyOf(StoredKey.read(in)));
        in.require(group != null);
        state.groups.close(Objects.requireNonNull(group), ClosedBy.read(in));
        step(1);
    }

    /** Lets a row find the open group of its key as format 1 spelled that. */
    public void finish() {
        state.counters.set(Counter.HAS_FORMAT_ONE_GROUPS, Math.min(1, state.openGroups()));
    }
}
