package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Each aggregate, each kind of output, and rows from camel-sql. */
final class FeaturesBenchmark implements Benchmark {
    private static final int MOST_ROWS = 1_000_000;
    private static final Question MANY_ROWS = Question.group("output", "id3,id2", "count(*) as n");

    /** A row of the answer, for {@code outputClass}. */
    public record Count(String id3, String id2, long n) {}

    @Override
    public void run(String name, Settings allSettings, Report report) throws Exception {
        Settings settings = allSettings.withAtMost(MOST_ROWS);
        for (Question question : Features.QUESTIONS) {
            new QuestionsBenchmark("csv", all -> Features.QUESTIONS).ask(question, settings, null, report);
        }
        members(settings, report);
        outputClass(settings, report);
        outputFormat("csv", "format csv", settings, report);
        outputFormat("json", "format json, array true", settings, report);
        outputFormat("jsonl", "format json", settings, report);
        fromSql(settings, report);
    }

    private static void members(Settings settings, Report report) throws Exception {
        try (Route aggkit = Route.aggkit("group?by=id1&select=rows() as x");
                DuckDb duckDb = new DuckDb()) {
            String query = "select id1, list(input) as x from input group by id1";
            List<Timing> best = race(settings, aggkit, file -> duckDb.time(file, settings.rows(), query));
            List<?> sizes = aggkit.rows().stream()
                    .map(row -> (Map<?, ?>) row)
                    .map(row -> Map.of(
                            "id1",
                            requireNonNull(row.get("id1")),
                            "n",
                            ((List<?>) requireNonNull(row.get("x"))).size()))
                    .toList();
            new AnswerCheck(List.of("id1"), sizes).requireSame(duckDb.rows("select id1, len(x) as n from answer"));
            report.compare("rows", best.get(0), duckDb.name(), best.get(1));
        }
    }

    private static void outputClass(Settings settings, Report report) throws Exception {
        try (Route records = Route.aggkit(MANY_ROWS.step() + "&outputClass=" + Count.class.getName());
                Route maps = Route.aggkit(MANY_ROWS.step())) {
            List<Timing> best = race(settings, records, file -> maps.time(file, settings.rows()));
            var mapper = new ObjectMapper();
            if (!records.rows()
                    .equals(maps.rows().stream()
                            .map(row -> mapper.convertValue(row, Count.class))
                            .toList())) {
                throw new IllegalStateException("The records differ from the maps");
            }
            report.compare("outputClass", best.get(0), "itself, giving maps", best.get(1));
        }
    }

    /** Both write a file. */
    private static void outputFormat(String format, String copyOptions, Settings settings, Report report)
            throws Exception {
        Path ours = settings.data().resolve("aggkit-output." + format);
        Path theirs = settings.data().resolve("duckdb-output." + format);
        try (Route aggkit = new Route(route -> route.to("aggkit:" + MANY_ROWS.step() + "&outputFormat=" + format)
                        .process(text -> Files.writeString(ours, (String) ShopTotals.body(text))));
                DuckDb duckDb = new DuckDb()) {
            List<Timing> best = race(
                    settings,
                    aggkit,
                    file -> Timing.of(
                            settings.rows(),
                            () -> duckDb.execute("copy (%s) to %s (%s)"
                                    .formatted(
                                            DuckDb.over(file, MANY_ROWS.sql()), DuckDb.literal(theirs), copyOptions))));
            String digest = "select count(*) as n, sum(hash(id3, id2, n)) as digest from ";
            if (!duckDb.rows(digest + DuckDb.literal(ours)).equals(duckDb.rows(digest + DuckDb.literal(theirs)))) {
                throw new IllegalStateException(ours + " differs from " + theirs);
            }
            report.compare("output " + format, best.get(0), duckDb.name(), best.get(1));
        }
        Files.delete(ours);
        Files.delete(theirs);
    }

    private static void fromSql(Settings settings, Report report) throws Exception {
        String sql = "sql:select shop, amount from sales?dataSource=#sales&outputType=StreamList";
        try (DuckDb database = new DuckDb();
                Route aggkit = new Route(
                        Map.of("sales", database.dataSource()),
                        route -> route.to(sql).to("aggkit:" + ShopTotals.STEP));
                Route peer = new Route(
                        Map.of("sales", database.dataSource()),
                        route -> route.to(sql).process(ShopTotals::process))) {
            database.execute("create table sales as "
                    + DuckDb.over(settings.csv(), "select id1 as shop, id4 as amount from input"));
            List<Timing> best = Race.best(
                    settings.repeats() + 1,
                    () -> aggkit.time("", settings.rows()),
                    () -> peer.time("", settings.rows()));
            ShopTotals.requireSame(aggkit.rows(), peer.rows());
            report.compare("camel-sql", best.get(0), "a processor written by hand", best.get(1));
        }
    }

    private interface Peer {
        Timing time(File table) throws Exception;
    }

    private static List<Timing> race(Settings settings, Route aggkit, Peer peer) throws Exception {
        File table = settings.csv();
        aggkit.warmUp(settings.forWarmUp().csv());
        peer.time(settings.forWarmUp().csv());
        return Race.best(settings.repeats(), () -> aggkit.time(table, settings.rows()), () -> peer.time(table));
    }
}
