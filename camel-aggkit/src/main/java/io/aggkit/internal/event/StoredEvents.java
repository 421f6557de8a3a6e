package io.aggkit.internal.event;

import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Lead;
import io.aggkit.internal.store.SideTables;
import io.aggkit.internal.store.Statements;
import io.aggkit.internal.store.StoreException;
import io.aggkit.stream.DuplicateEventException;
import io.aggkit.stream.WrongVersionException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Event streams in the component's store. Global positions count per category. */
public final class StoredEvents implements EventStore {
    private static final int FORMAT = 1;
    private static final String EVENTS =
            "select id, stream, type, position, global_position, data, metadata, epoch_millis from aggkit_events";

    private final Database database;
    private final Clock clock;
    private volatile boolean prepared;

    public StoredEvents(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    private Database database() {
        if (!prepared) {
            requireKnownFormat();
            if (database.createTable("aggkit_categories", "category text primary key, last_position bigint not null")) {
                SideTables.createAll(database);
            }
            database.createTable(
                    "aggkit_events",
                    "id text not null unique, category text not null, global_position bigint not null,"
                            + " stream text not null, position bigint not null, type text not null, data text,"
                            + " metadata text, epoch_millis bigint not null,"
                            + " primary key (category, global_position), unique (stream, position)");
            database.createTable(
                    "aggkit_bookmarks",
                    "category text not null, reader text not null, position bigint not null,"
                            + " copied_up_to bigint not null, version bigint not null, primary key (category, reader)");
            prepared = true;
        }
        return database;
    }

    private void requireKnownFormat() {
        database.createTable("aggkit_events_format", "id integer primary key, format integer not null");
        int format = database.run(open -> {
            Statements.update(open, "insert into aggkit_events_format values (1, ?) on conflict do nothing", FORMAT);
            return Statements.query(open, "select format from aggkit_events_format", row -> row.getInt(1))
                    .get(0);
        });
        if (format != FORMAT) {
            throw new StoreException(
                    "The event streams in " + database + " have format " + format + ", and this version reads format "
                            + FORMAT + ". Use the version that wrote them",
                    null);
        }
    }

    @Override
    public List<Event> read(String category, long afterGlobalPosition, int most) {
        return database()
                .query(
                        EVENTS + " where category = ? and global_position > ? order by global_position limit ?",
                        Event::of,
                        category,
                        afterGlobalPosition,
                        most);
    }

    @Override
    public List<Event> find(Collection<UUID> ids) {
        if (ids.isEmpty()) {
            return List.of();
        }
        String sql = EVENTS + " where id in (?" + ", ?".repeat(ids.size() - 1) + ")";
        return database().query(sql, Event::of, ids.stream().map(UUID::toString).toArray());
    }

    @Override
    public Lead lead(String work) {
        return new Lead(database, work);
    }

    @Override
    public Bookmark bookmark(String category, String reader) {
        List<Bookmark> stored = database()
                .query(
                        "select position, copied_up_to, version from aggkit_bookmarks where category = ? and reader = ?",
                        row -> new Bookmark(category, reader, row.getLong(1), row.getLong(2), row.getLong(3)),
                        category,
                        reader);
        return stored.isEmpty() ? Bookmark.start(category, reader) : stored.get(0);
    }

    @Override
    public long write(List<NewEvent> events, @Nullable Bookmark moved) {
        return database().transaction(open -> {
            if (moved != null) {
                move(open, moved);
            }
            return events.isEmpty() ? -1L : insert(open, events);
        });
    }

    private static void move(Connection open, Bookmark moved) throws SQLException {
        int changed = Statements.update(
                open,
                "insert into aggkit_bookmarks values (?, ?, ?, ?, ?) on conflict (category, reader) do update"
                        + " set position = excluded.position, copied_up_to = excluded.copied_up_to,"
                        + " version = excluded.version where aggkit_bookmarks.version = excluded.version - 1",
                moved.category(),
                moved.reader(),
                moved.position(),
                moved.copiedUpTo(),
                moved.version());
        if (changed == 0) {
            throw new WrongVersionException("Another process has moved the position of " + moved.reader());
        }
    }

    private long insert(Connection open, List<NewEvent> events) throws SQLException {
        String category = StreamNames.category(events.get(0).stream());
        long globalPosition = reserve(open, category, events.size());
        try (PreparedStatement insert = open.prepareStatement("insert into aggkit_events select ?, ?, ?, ?,"
                + " coalesce((select max(position) from aggkit_events where stream = ?), -1) + 1, ?, ?, ?, ?"
                + " where true on conflict (id) do nothing")) {
            for (NewEvent event : events) {
                if (event.expectedVersion() != null) {
                    execute(insert);
                    requireVersion(open, event.stream(), event.expectedVersion());
                }
                Statements.bind(
                                insert,
                                event.id().toString(),
                                category,
                                ++globalPosition,
                                event.stream(),
                                event.stream(),
                                event.type(),
                                event.data(),
                                event.metadata(),
                                clock.millis())
                        .addBatch();
            }
            execute(insert);
        }
        return version(open, events.get(events.size() - 1).stream());
    }

    /** The category's row stays locked until the commit, so its events become visible in the order of their positions. */
    private static long reserve(Connection open, String category, long count) throws SQLException {
        List<Long> last = Statements.query(
                open,
                "insert into aggkit_categories values (?, ?) on conflict (category) do update"
                        + " set last_position = aggkit_categories.last_position + excluded.last_position"
                        + " returning last_position",
                row -> row.getLong(1),
                category,
                count);
        return last.get(0) - count;
    }

    private static void execute(PreparedStatement insert) throws SQLException {
        if (Arrays.stream(insert.executeBatch()).anyMatch(inserted -> inserted == 0)) {
            throw new DuplicateEventException();
        }
    }

    private static void requireVersion(Connection open, String stream, long expected) throws SQLException {
        long version = version(open, stream);
        if (version != expected) {
            throw new WrongVersionException("Wrong expected version: " + expected + " (Stream: " + stream
                    + ", Stream Version: " + version + ")");
        }
    }

    private static long version(Connection open, String stream) throws SQLException {
        return Statements.query(
                        open,
                        "select coalesce(max(position), -1) from aggkit_events where stream = ?",
                        row -> row.getLong(1),
                        stream)
                .get(0);
    }
}
