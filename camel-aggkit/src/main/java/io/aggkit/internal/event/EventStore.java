package io.aggkit.internal.event;

import io.aggkit.internal.store.Lead;
import io.aggkit.stream.DuplicateEventException;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Streams of events. Within a category, no event ever appears before one that has been read. */
public interface EventStore {
    /** The next events of a category, in order. */
    List<Event> read(String category, long afterGlobalPosition, int most);

    /** Those of these events that are stored. */
    List<Event> find(Collection<UUID> ids);

    Bookmark bookmark(String category, String reader);

    /** Decides which of the processes on this store does some work. */
    Lead lead(String work);

    /**
     * Writes events of one category and moves a bookmark, wholly or not at all.
     *
     * @return the position of the last event in its stream, or -1 without events
     * @throws WrongVersionException if a stream or the bookmark is not at the version expected
     * @throws DuplicateEventException if the id of an event is taken
     */
    long write(List<NewEvent> events, @Nullable Bookmark moved);

    /**
     * Writes the events whose ids are not taken, and moves a bookmark.
     *
     * @return how many were new
     */
    default int writeNew(List<NewEvent> events, @Nullable Bookmark moved) {
        try {
            write(events, moved);
            return events.size();
        } catch (DuplicateEventException e) {
            if (events.size() == 1) {
                return moved == null ? 0 : writeNew(List.of(), moved);
            }
            int half = events.size() / 2;
            return writeNew(events.subList(0, half), null) + writeNew(events.subList(half, events.size()), moved);
        }
    }
}
