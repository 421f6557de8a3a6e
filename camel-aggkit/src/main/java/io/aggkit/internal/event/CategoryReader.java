package io.aggkit.internal.event;

import io.aggkit.stream.WrongVersionException;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes a handler through a category in batches, from its bookmark on. One thread uses it at a time. */
public final class CategoryReader {
    private final EventStore store;
    private final String category;
    private final int batchSize;
    private final Handler handler;
    private @Nullable Bookmark bookmark;
    private volatile @Nullable Instant waitingSince;

    public interface Handler {
        /** Gives the stored bookmark, and forgets what was handled but not committed. */
        Bookmark open();

        /** If it throws, the event comes again, and none after it comes before. */
        void handle(Event event) throws Exception;

        void commit(Bookmark moved);
    }

    public CategoryReader(EventStore store, String category, int batchSize, Handler handler) {
        this.store = store;
        this.category = category;
        this.batchSize = batchSize;
        this.handler = handler;
    }

    /** Returns at the end of the category, or when it may not go on, with the number of events handled. */
    public int catchUp(BooleanSupplier mayGoOn) throws Exception {
        int handled = 0;
        while (mayGoOn.getAsBoolean()) {
            Bookmark from = bookmark == null ? handler.open() : bookmark;
            bookmark = from;
            List<Event> events = store.read(category, from.position(), batchSize);
            if (events.isEmpty()) {
                waitingSince = null;
                break;
            }
            handled += handle(events, from, mayGoOn);
        }
        return handled;
    }

    private int handle(List<Event> events, Bookmark from, BooleanSupplier mayGoOn) throws Exception {
        int handled = 0;
        try {
            for (; handled < events.size() && mayGoOn.getAsBoolean(); handled++) {
                waitingSince = events.get(handled).time();
                handler.handle(events.get(handled));
            }
        } finally {
            if (handled > 0) {
                commit(from.movedTo(events.get(handled - 1).globalPosition()));
            }
        }
        return handled;
    }

    private void commit(Bookmark moved) {
        // After a failure, only the store knows whether the commit was made.
        bookmark = null;
        try {
            handler.commit(moved);
            bookmark = moved;
        } catch (WrongVersionException e) {
            // Another process was quicker with these events. Reading goes on from its bookmark.
        }
    }

    /** Has the bookmark read again, since another process may have moved it. */
    public void forgetPosition() {
        bookmark = null;
        waitingSince = null;
    }

    /** When the event at hand was written, or null at the end of the category. */
    public @Nullable Instant waitingSince() {
        return waitingSince;
    }
}
