package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import io.aggkit.Aggkit;
import io.aggkit.camel.AggkitComponent;
import io.aggkit.internal.store.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;

/** Copies three full categories of a Message DB into a fourth. Both contestants have a thread for each source. */
record CatchUpBenchmark(DataSource messageDb, DataSource store) implements Benchmark {
    private static final int EVENTS_PER_SOURCE = 15_000;
    private static final int PEER_EVENTS_PER_SOURCE = 1500;
    private static final int EVENTS_PER_STREAM = 10;
    private static final int PAUSE_MILLIS = 10;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private interface Copier {
        void copy(CamelContext camel, List<String> sources, String target, int events) throws Exception;
    }

    private record Event(String stream, long position, long globalPosition, String type, String data) {}

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Settings full = settings.withAtMost(EVENTS_PER_SOURCE);
        List<Timing> best = Race.best(
                settings.repeats(),
                contestant("aggkit", this::merge, full),
                contestant("peer", this::copyOneByOne, settings.withAtMost(PEER_EVENTS_PER_SOURCE)),
                contestant("bulk", this::copyInServer, full));
        report.compare(name, best.get(0), "a read and a write per message, in Message DB", best.get(1));
        report.compare(name, best.get(0), "the ceiling: write_message in bulk, inside the server", best.get(2));
    }

    private Race.Lap contestant(String prefix, Copier copier, Settings settings) throws SQLException {
        List<String> sources = Stream.of("Catalog", "Inventory", "Pricing")
                .map(name -> prefix + name)
                .toList();
        for (String source : sources) {
            number("""
                    select count(write_message(gen_random_uuid()::varchar, ? || '-' || n % ?, 'Changed',
                        jsonb_build_object('number', n, 'name', 'product ' || n))) from generate_series(1, ?) n""", source, Math.max(1, settings.rows() / EVENTS_PER_STREAM), settings.rows());
        }
        int events = settings.rows() * sources.size();
        var laps = new AtomicInteger();
        return () -> {
            String target = prefix + "Aggregate" + laps.incrementAndGet();
            try (CamelContext camel = new DefaultCamelContext()) {
                requireNonNull(camel.getComponent("aggkit", AggkitComponent.class))
                        .setDataSource(store);
                camel.getRegistry().bind("events", messageDb);
                return Timing.bestOf(
                        1,
                        events,
                        camel::start,
                        () -> copier.copy(camel, sources, target, events),
                        () -> requireCopies(target, events));
            }
        };
    }

    /** One statement for each source. Writes to a category take turns, so more threads would gain nothing. */
    private void copyInServer(CamelContext camel, List<String> sources, String target, int events) throws SQLException {
        for (String source : sources) {
            number("""
                    select count(write_message(gen_random_uuid()::varchar, ? || '-' || id(stream_name), type, data,
                        jsonb_build_object('causationMessageStreamName', stream_name,
                            'causationMessagePosition', position, 'causationMessageGlobalPosition', global_position)))
                    from (select * from messages where category(stream_name) = ? order by global_position) events""", target, source);
        }
    }

    private void merge(CamelContext camel, List<String> sources, String target, int events) throws Exception {
        long before = lastGlobalPosition();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        camel.addRoutes(Aggkit.merge(target)
                .from(sources.stream().map(CatchUpBenchmark::uri).toArray(String[]::new))
                .to(uri(target)));
        // Counting takes time from the merge, so it begins when the end is near.
        while ((lastGlobalPosition() < before + events || count(target) < events) && deadline - System.nanoTime() > 0) {
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private static String uri(String category) {
        return "aggkit:stream:" + category + "?messageDb=#events";
    }

    private void copyOneByOne(CamelContext camel, List<String> sources, String target, int events) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Callable<Integer>> copiers = sources.stream()
                    .<Callable<Integer>>map(source -> () -> copyOneByOne(source, target))
                    .toList();
            for (Future<Integer> done : threads.invokeAll(copiers)) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    /** Reads the output stream's end before each write, as a check for duplicates must. It stores no position. */
    private int copyOneByOne(String source, String target) throws SQLException {
        try (Connection open = messageDb.getConnection()) {
            List<Event> events = Statements.query(
                    open,
                    "select stream_name, position, global_position, type, data from get_category_messages(?, 1, -1)",
                    row -> new Event(
                            row.getString(1), row.getLong(2), row.getLong(3), row.getString(4), row.getString(5)),
                    source);
            for (Event event : events) {
                String output = target + event.stream.substring(source.length());
                Statements.query(open, "select metadata from get_last_stream_message(?)", row -> true, output);
                Statements.query(
                        open,
                        """
                        select write_message(?, ?, ?, ?::jsonb, jsonb_build_object('causationMessageStreamName', ?,
                            'causationMessagePosition', ?, 'causationMessageGlobalPosition', ?))""",
                        row -> true,
                        UUID.randomUUID().toString(),
                        output,
                        event.type,
                        event.data,
                        event.stream,
                        event.position,
                        event.globalPosition);
            }
            return events.size();
        }
    }

    private void requireCopies(String target, int events) throws SQLException {
        long faithful = number("""
                select count(*) filter (where same and after_the_last) from (
                    select (copy.type, copy.data, id(copy.stream_name)) = (cause.type, cause.data, id(cause.stream_name)) same,
                        cause.global_position > lag(cause.global_position, 1, 0::bigint) over (
                            partition by category(cause.stream_name) order by copy.global_position) after_the_last
                    from messages copy join messages cause
                        on cause.global_position = (copy.metadata ->> 'causationMessageGlobalPosition')::bigint
                    where category(copy.stream_name) = ?) copies""", target);
        if (faithful != events || count(target) != events) {
            throw new IllegalStateException(target + " does not hold each of " + events + " events once and in order");
        }
    }

    private long lastGlobalPosition() throws SQLException {
        return number("select max(global_position) from messages");
    }

    private long count(String category) throws SQLException {
        return number("select count(*) from messages where category(stream_name) = ?", category);
    }

    private long number(String query, Object... parameters) throws SQLException {
        try (Connection open = messageDb.getConnection()) {
            return Statements.query(open, query, row -> row.getLong(1), parameters)
                    .get(0);
        }
    }
}
