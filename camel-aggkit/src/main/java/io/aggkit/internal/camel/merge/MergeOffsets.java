package io.aggkit.internal.camel.merge;

import io.aggkit.internal.event.Bookmark;
import io.aggkit.internal.event.CopyIds;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.identity.Provenance;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * How far a merge has come in each partition of a Kafka source. A partition keeps its order, so one mark stands for
 * all records before it. For one thread at a time.
 */
final class MergeOffsets {
    private final CopyIds ids;
    private final Supplier<EventStore> store;
    private final Map<String, Bookmark> marks = new HashMap<>();
    /** Per partition, the first offset that went back to Kafka as failed. The mark must not pass it. */
    private final Map<String, Long> failed = new HashMap<>();

    MergeOffsets(CopyIds ids, Supplier<EventStore> store) {
        this.ids = ids;
        this.store = store;
    }

    boolean cover(Provenance record) {
        return offsetOf(record) < markOf(record).position();
    }

    /** Notes that a record was delivered, dropped, or taken by the error handler. */
    void pass(Provenance record) {
        String partition = partitionOf(record);
        failed.remove(partition, offsetOf(record));
        if (offsetOf(record) < failed.getOrDefault(partition, Long.MAX_VALUE)) {
            Bookmark moved = markOf(record).movedTo(offsetOf(record) + 1);
            // A write that fails may still have been committed, so the mark is then read again.
            marks.remove(partition);
            store.get().write(List.of(), moved);
            marks.put(partition, moved);
        }
    }

    void holdAt(Provenance record) {
        failed.merge(partitionOf(record), offsetOf(record), Math::min);
    }

    private Bookmark markOf(Provenance record) {
        return marks.computeIfAbsent(
                partitionOf(record),
                partition -> load(
                        partition,
                        Objects.requireNonNull(record.formatOne().get().source())));
    }

    /** Format 1 named a partition without its cluster. Its mark goes to the first partition of that name that comes. */
    private Bookmark load(String partition, String nameInFormatOne) {
        String reader = "merge+" + ids.merge() + "+" + ids.source();
        Bookmark mark = store.get().bookmark(partition, reader);
        Bookmark old = partition.equals(nameInFormatOne) ? null : store.get().bookmark(nameInFormatOne, reader);
        if (old == null || old.position() == 0) {
            return mark;
        }
        if (!mark.isStored()) {
            mark = mark.movedTo(old.position());
            store.get().write(List.of(), mark);
        }
        store.get().write(List.of(), old.movedTo(0));
        return mark;
    }

    private static long offsetOf(Provenance record) {
        return Objects.requireNonNull(record.origin()).position();
    }

    private static String partitionOf(Provenance record) {
        return Objects.requireNonNull(record.origin()).source();
    }
}
