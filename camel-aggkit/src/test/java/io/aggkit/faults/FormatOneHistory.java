package io.aggkit.faults;

import static org.awaitility.Awaitility.await;

import io.aggkit.internal.store.TestStore;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/**
 * The history that {@code format-1.sql} and {@code format-2.sql} hold, which {@link #main} wrote in each format. It may not
 * change: stores like them are in use.
 */
final class FormatOneHistory {
    static final int ROWS = 24;
    static final Duration AGE = Duration.ofMinutes(70);

    private static final int ROWS_IN_SNAPSHOT = 16;
    private static final String RULES = "&messageId=id&completionTimeout=1h";
    static final Map<String, String> DEFINITIONS = new TreeMap<>(Map.of(
            "aggregates",
            """
            group?by=shop&completionSize=6&select=count(*) as n, count(note) as notes, count(distinct item) as items, \
            sum(amount) as total, sum(distinct id % 3) as residues, sum(id) filter (where paid) as paid_ids, \
            avg(amount) as mean, stddev(amount) as s, stddev_samp(id) as ss, stddev_pop(id) as sp, var_samp(id) as vs, \
            var_pop(id) as vp, corr(id, amount) as r, min(sold) as earliest, max(note) as greatest, max(amount, 2) as top, \
            min_by(item, amount) as cheapest, max_by(id, amount, 2) as dearest, first(note) as f, last(note) as l, \
            first_not_null(note) as fn, last_not_null(note) as ln, list(id) as ids, rows() as members, \
            string_agg(item, '+') as joined, median(amount) as middle, quantile_cont(amount, 0.9) as q, \
            mode(item) as usual, bool_and(paid) as all_paid, bool_or(paid) as any_paid""",
            "positions",
            "runs?partitionBy=shop&startWhen=amount < lag(amount)&select=list(row_number()) as places, list(lag(id, 2)) as earlier",
            "pivot",
            "pivot?by=shop&on=item&select=sum(amount)&completionSize=6",
            "firsts",
            "distinct?by=shop,item",
            "filled",
            "distinct?by=shop&fill=true&completionSize=6"));

    private FormatOneHistory() {}

    static Aggregation open(TestStore store, String name, SetClock clock) {
        return new Aggregation(store, name, DEFINITIONS.get(name) + RULES, clock, Aggregation.USUAL_CACHE);
    }

    static Map<String, Object> row(int id) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("id", id);
        row.put("shop", id == 0 ? "idle" : id % 2 == 0 ? "north" : "süd");
        row.put("item", List.of("tea", "007", "rye").get(id % 3));
        row.put("amount", BigDecimal.valueOf(id * 7L % 11 * 100 + 10, 2));
        row.put("paid", id % 5 != 0);
        row.put("sold", LocalDate.of(2025, 1, 1).plusDays(id));
        row.put("note", id % 4 == 1 ? null : "note " + id);
        return row;
    }

    static void send(Aggregation live, int from, int to) {
        IntStream.range(from, to).forEach(id -> live.send(row(id)));
    }

    static void beforeTheSnapshot(Aggregation live) {
        send(live, 0, ROWS_IN_SNAPSHOT);
    }

    /** More rows come, time closes the idle shop, and one group is delivered. */
    static void afterTheSnapshot(Aggregation live, SetClock clock) {
        clock.advance(AGE.dividedBy(2));
        send(live, ROWS_IN_SNAPSHOT, ROWS);
        clock.advance(AGE.dividedBy(2));
        live.engine.tick();
        long waiting = live.engine.status().waitingGroups();
        AtomicBoolean hadOne = new AtomicBoolean();
        live.engine.attach((id, group) -> {
            if (hadOne.getAndSet(true)) {
                throw new IllegalStateException("The other groups are to wait");
            }
        });
        await().pollInterval(Duration.ofMillis(5))
                .until(() -> live.engine.status().waitingGroups() < waiting);
        live.engine.detach();
        live.engine.tick();
    }

    /** Takes an empty folder to work in, and the file to write. */
    public static void main(String[] arguments) throws IOException {
        TestStore store = new TestStore(arguments[0]);
        for (String name : DEFINITIONS.keySet()) {
            SetClock clock = new SetClock();
            try (Aggregation live = open(store, name, clock)) {
                beforeTheSnapshot(live);
            }
            // It stays open, since a stop would leave no journal.
            afterTheSnapshot(open(store, name, clock), clock);
        }
        Files.writeString(Path.of(arguments[1]), store.dump());
    }
}
