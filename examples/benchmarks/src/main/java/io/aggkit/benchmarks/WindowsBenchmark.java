package io.aggkit.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Windows over a file of one day's events, against the SQL that one would write for them. */
final class WindowsBenchmark implements Benchmark {
    private static final String TIME = "&eventTime=time&select=count(*) as n, sum(value) as total";

    /** Events are up to a minute out of order. There are 10,000 for each sensor, and 100 for each user. */
    private static final String EVENTS = """
            copy (select 's' || hash(range, %2$d, 1) %% greatest(1, %1$d // 10000) as sensor,
                         'u' || hash(range, %2$d, 2) %% greatest(1, %1$d // 100) as visitor,
                         strftime(make_timestamp(1714521600000000 + range * 86400000 // %1$d * 1000
                                  + (hash(range, %2$d, 3) %% 60000)::bigint * 1000), '%%Y-%%m-%%dT%%H:%%M:%%S.%%g') as time,
                         (hash(range, %2$d, 4) %% 100000 / 100)::decimal(6, 2) as value
                  from range(%1$d)) to %3$s""";

    private static final String PANES =
            "select sensor, time_bucket(interval 5 minutes, time) as pane, count(*) as n, sum(value) as total from input group by all";

    private record Case(String name, String key, String windows, String sql) {}

    private static final List<Case> CASES = List.of(
            new Case(
                    "tumbling",
                    "sensor",
                    "window=5m",
                    "select sensor, pane as window_start, pane + interval 5 minutes as window_end, n, total from ("
                            + PANES + ")"),
            new Case(
                    "sliding",
                    "sensor",
                    "window=1h&slide=5m",
                    "select sensor, pane - back * interval 5 minutes as window_start, window_start + interval 1 hour as window_end,"
                            + " sum(n) as n, sum(total) as total from (" + PANES
                            + "), range(12) as slides(back) group by all"),
            new Case("session", "visitor", "sessionGap=30m", """
                    select visitor, min(time) as window_start, max(time) + interval 30 minutes as window_end, count(*) as n, sum(value) as total
                    from (select visitor, time, value, sum(begins) over (partition by visitor order by time) as session
                          from (select visitor, time, value,
                                       (time - lag(time) over (partition by visitor order by time) > interval 30 minutes) is not false as begins
                                from input))
                    group by visitor, session"""));

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        try (DuckDb duckDb = new DuckDb()) {
            File events = events(settings, duckDb);
            File few = events(settings.forWarmUp(), duckDb);
            for (Case windows : CASES) {
                try (Route aggkit = Route.aggkit("group?by=" + windows.key + "&" + windows.windows + TIME)) {
                    aggkit.warmUp(few);
                    duckDb.time(few, 0, windows.sql);
                    List<Timing> best = Race.best(
                            settings.repeats(),
                            () -> aggkit.time(events, settings.rows()),
                            () -> duckDb.time(events, settings.rows(), windows.sql));
                    new AnswerSummary(
                                    List.of(windows.key, "window_start"),
                                    aggkit.rows().stream()
                                            .map(WindowsBenchmark::inMillis)
                                            .toList())
                            .requireSame(
                                    duckDb,
                                    "(select * replace (epoch_ms(window_start) as window_start, epoch_ms(window_end) as window_end) from answer)");
                    report.compare(windows.name, best.get(0), duckDb.name(), best.get(1));
                }
            }
        }
    }

    private static File events(Settings settings, DuckDb duckDb) throws IOException, SQLException {
        Path file = Files.createDirectories(settings.data())
                .resolve("events-" + settings.rows() + "-" + settings.seed() + ".csv");
        if (Files.notExists(file)) {
            Path draft = file.resolveSibling("draft.csv");
            duckDb.execute(EVENTS.formatted(settings.rows(), settings.seed(), DuckDb.literal(draft)));
            Files.move(draft, file);
        }
        return file.toFile();
    }

    private static Map<Object, Object> inMillis(Object row) {
        Map<Object, Object> plain = new HashMap<>((Map<?, ?>) row);
        plain.replaceAll((column, value) ->
                value instanceof OffsetDateTime time ? time.toInstant().toEpochMilli() : value);
        return plain;
    }
}
