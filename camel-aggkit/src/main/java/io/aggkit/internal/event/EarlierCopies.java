package io.aggkit.internal.event;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a target held of a source before a merge kept a bookmark, such as an output that aggregate_streams began. */
public final class EarlierCopies {
    public static final EarlierCopies NONE = new EarlierCopies();

    private static final int BATCH = 1000;

    private final Map<String, Long> lastPositions = new HashMap<>();
    private long upTo;

    private EarlierCopies() {}

    /** Reads the whole target. Copies by other merges, and events that are no copies, do not count. */
    public static EarlierCopies in(EventStore store, String target, CopyIds ids) {
        EarlierCopies copies = new EarlierCopies();
        List<Event> events = store.read(target, 0, BATCH);
        while (!events.isEmpty()) {
            events.forEach(event -> copies.note(event, ids));
            events = store.read(target, events.get(events.size() - 1).globalPosition(), BATCH);
        }
        return copies;
    }

    private void note(Event event, CopyIds ids) {
        Causation cause = Causation.of(event);
        if (cause != null
                && StreamNames.category(cause.stream()).equals(ids.source())
                && (!CopyIds.isOfAMerge(event.id()) || isCopy(event, ids))) {
            lastPositions.merge(cause.stream(), cause.position(), Math::max);
            upTo = Math.max(upTo, cause.globalPosition());
        }
    }

    /** Whether this very merge wrote the event. */
    public static boolean isCopy(Event event, CopyIds ids) {
        Causation cause = CopyIds.isOfAMerge(event.id()) ? Causation.of(event) : null;
        return cause != null && event.id().equals(ids.ofEvent(cause.stream(), cause.position()));
    }

    /** Marks are per stream, since the members of a consumer group each keep only their own streams in order. */
    public boolean cover(Event event) {
        return event.position() <= lastPositions.getOrDefault(event.stream(), -1L);
    }

    /** The source's global position after which nothing is covered. */
    public long upTo() {
        return upTo;
    }
}
