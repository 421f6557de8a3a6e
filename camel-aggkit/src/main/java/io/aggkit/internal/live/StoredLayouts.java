package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.plan.LayoutChange;
import io.aggkit.internal.plan.StateLayout;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.state.StoredValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The layouts that the open groups were written in, each with a number, and the rules for going on under another. */
public final class StoredLayouts {
    private static final byte[] KEY = Space.META.key(1);
    private static final long OF_GAPS = 2;

    private final Entries entries;
    private final StateLayout own;
    private final List<StateLayout> layouts = new ArrayList<>();
    private final IdentityHashMap<StateLayout, LayoutChange> changes = new IdentityHashMap<>();
    private int current = -1;

    /** Counts the definitions whose positions have nothing to do with those before. */
    long generation;

    /** The place of each stored key among the plan's own; null if that is the same. */
    int @Nullable [] keyOrder;

    StoredLayouts(Entries entries, StateLayout own) {
        this.entries = entries;
        this.own = own;
        StoredValue stored = entries.get(KEY);
        if (stored != null) {
            Decoder in = stored.decoder();
            generation = in.readLong();
            in.repeat(() -> layouts.add(StateLayout.read(in.readBytes())));
            current = in.readBelow(layouts.size());
        }
    }

    /** The layout of the last process that had the store, if one has. */
    public static Optional<StateLayout> latestIn(StateStore store) {
        StoredValue stored = store.get(KEY);
        if (stored.isGone()) {
            return Optional.empty();
        }
        Decoder in = stored.decoder();
        in.readLong();
        List<byte[]> all = new ArrayList<>();
        in.repeat(() -> all.add(in.readBytes()));
        return Optional.of(StateLayout.read(all.get(in.readBelow(all.size()))));
    }

    Optional<StateLayout> latest() {
        return current < 0 ? Optional.empty() : Optional.of(layouts.get(current));
    }

    /** Why the plan cannot go on with the open groups, of which the oldest has this serial. */
    Optional<String> objection(long oldestSerial) {
        return latest().flatMap(earlier -> own.objectionTo(earlier, aggregate -> {
            StoredValue wholeFrom = entries.get(gapKey(aggregate));
            return wholeFrom != null && oldestSerial < wholeFrom.decoder().readLong();
        }));
    }

    /** Makes the plan's layout the one in use. */
    void adopt(boolean hasOpenGroups, long nextSerial) {
        StateLayout earlier = latest().orElse(null);
        if (!own.equals(earlier)) {
            if (earlier != null && !own.continuesPartitionsOf(earlier)) {
                generation++;
            }
            if (earlier != null && (hasOpenGroups || earlier.keepsPartitions())) {
                noteGaps(new LayoutChange(earlier, own).added, nextSerial);
            }
            if (!hasOpenGroups) {
                layouts.clear();
            }
            if (!layouts.contains(own)) {
                layouts.add(own);
            }
            current = layouts.indexOf(own);
            entries.put(KEY, out -> {
                out.writeLong(generation);
                out.writeAll(layouts, layout -> out.writeBytes(layout.toBytes()));
                out.writeLong(current);
            });
        }
        keyOrder = LayoutChange.order(layouts.get(0).keys(), own.keys());
    }

    /** Notes that groups with a lower serial may lack these aggregates. */
    void noteGaps(BitSet aggregates, long nextSerial) {
        aggregates.stream()
                .forEach(place -> entries.put(gapKey(own.aggregates().get(place)), out -> out.writeLong(nextSerial)));
    }

    private static byte[] gapKey(String aggregate) {
        return Space.META.key(OF_GAPS, Digests.of(aggregate));
    }

    /** The names of the keys, in the order that stored keys have. */
    List<String> storedKeys() {
        return layouts.get(0).keys();
    }

    int current() {
        return current;
    }

    /** Reads the number of a layout. */
    LayoutChange read(Decoder in) {
        return changes.computeIfAbsent(layouts.get(in.readBelow(layouts.size())), from -> new LayoutChange(from, own));
    }
}
