package io.aggkit.internal.event;

import io.aggkit.internal.object.Json;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Lead;
import io.aggkit.internal.store.Statements;
import io.aggkit.stream.DuplicateEventException;
import io.aggkit.stream.WrongVersionException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Event streams in an Eventide Message DB, through its own functions. A bookmark is a position stream, as in Eventide. */
public final class MessageDbEvents implements EventStore, AutoCloseable {
    private static final String UNIQUE_VIOLATION = "23505";
    private static final Pattern WRONG_VERSION = Pattern.compile("Wrong expected version.*");

    private final Database database;

    public MessageDbEvents(DataSource dataSource) {
        this.database = Database.postgres(dataSource, "Message DB");
    }

    /** The functions find each other by the search path. It is set for one transaction, since the pool is not ours. */
    private <T> T call(Database.Work<T> work) {
        return database.transaction(open -> {
            Statements.update(open, "set local search_path = message_store, public");
            return work.run(open);
        });
    }

    @Override
    public List<Event> read(String category, long afterGlobalPosition, int most) {
        return call(open -> {
            try (PreparedStatement read = open.prepareStatement(
                            "select id, stream_name, type, position, global_position, data, metadata,"
                                    + " (date_part('epoch', time) * 1000)::bigint from get_category_messages(?, ?, ?)");
                    ResultSet rows = Statements.bind(read, category, afterGlobalPosition + 1, (long) most)
                            .executeQuery()) {
                List<Event> events = new ArrayList<>();
                while (rows.next()) {
                    events.add(Event.of(rows));
                }
                return events;
            }
        });
    }

    @Override
    public List<Event> find(Collection<UUID> ids) {
        return ids.isEmpty()
                ? List.of()
                : call(open -> Statements.query(
                        open,
                        "select id::text, stream_name, type, position, global_position, data::text, metadata::text,"
                                + " (date_part('epoch', time) * 1000)::bigint from messages where id = any (?)",
                        Event::of,
                        open.createArrayOf("uuid", ids.toArray())));
    }

    @Override
    public Lead lead(String work) {
        return new Lead(database, work);
    }

    @Override
    public Bookmark bookmark(String category, String reader) {
        List<Bookmark> stored = call(open -> Statements.query(
                open,
                "select (data::jsonb ->> 'position')::bigint, (data::jsonb ->> 'copiedUpTo')::bigint, position"
                        + " from get_last_stream_message(?)",
                row -> new Bookmark(category, reader, row.getLong(1), row.getLong(2), row.getLong(3)),
                positionStream(category, reader)));
        return stored.isEmpty() ? Bookmark.start(category, reader) : stored.get(0);
    }

    private static String positionStream(String category, String reader) {
        return StreamNames.of(category + (category.contains(":") ? "+position" : ":position"), reader);
    }

    @Override
    public long write(List<NewEvent> events, @Nullable Bookmark moved) {
        List<NewEvent> all = new ArrayList<>();
        if (moved != null) {
            all.add(new NewEvent(
                    UUID.randomUUID(),
                    positionStream(moved.category(), moved.reader()),
                    "Recorded",
                    Json.write(Map.of("position", moved.position(), "copiedUpTo", moved.copiedUpTo())),
                    null,
                    moved.version() - 1));
        }
        all.addAll(events);
        List<Long> positions = call(open -> writeAll(open, all));
        return events.isEmpty() ? -1 : positions.get(positions.size() - 1);
    }

    private static List<Long> writeAll(Connection open, List<NewEvent> events) throws SQLException {
        try {
            return Statements.query(
                    open,
                    "select unnest(array_agg(written order by place)) from (select place,"
                            + " write_message(id, stream, type, data::jsonb, metadata::jsonb, version::bigint) written"
                            + " from unnest(?, ?, ?, ?, ?, ?) with ordinality"
                            + " as event(id, stream, type, data, metadata, version, place) order by place) writes",
                    row -> row.getLong(1),
                    texts(open, events, NewEvent::id),
                    texts(open, events, NewEvent::stream),
                    texts(open, events, NewEvent::type),
                    texts(open, events, NewEvent::data),
                    texts(open, events, NewEvent::metadata),
                    texts(open, events, NewEvent::expectedVersion));
        } catch (SQLException e) {
            if (UNIQUE_VIOLATION.equals(e.getSQLState())
                    && String.valueOf(e.getMessage()).contains("messages_id")) {
                throw new DuplicateEventException();
            }
            var conflict = WRONG_VERSION.matcher(String.valueOf(e.getMessage()));
            if (conflict.find()) {
                throw new WrongVersionException(conflict.group());
            }
            throw e;
        }
    }

    private static Object texts(Connection open, List<NewEvent> events, Function<NewEvent, @Nullable Object> part)
            throws SQLException {
        @Nullable String[] texts = new String[events.size()];
        for (int i = 0; i < texts.length; i++) {
            Object value = part.apply(events.get(i));
            texts[i] = value == null ? null : value.toString();
        }
        return open.createArrayOf("varchar", texts);
    }

    @Override
    public void close() {
        database.close();
    }
}
