package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Five times the usual rows in a heap of 256 MB: against a large heap, and against DuckDB under the same limit. Each is a JVM of its own. */
final class SpillBenchmark implements Benchmark {
    private static final int TIMES_THE_ROWS = 5;
    private static final String SMALL = "-Xmx256m";
    private static final String LARGE = "-XX:MaxRAMPercentage=70";

    /** @param checksum SQL for what {@link #checksumOf} gives */
    private record Job(String name, String step, String sql, String checksum) {}

    private static final List<Job> JOBS = List.of(
            new Job(
                    "groups",
                    "group?by=k&select=sum(v) as v",
                    "select k, sum(v) as v from input group by k",
                    "count(*) + sum(v)"),
            new Job("sort", "list?orderBy=v", "select * from input order by v", "count(*) + sum(v)"),
            new Job(
                    "median",
                    "group?select=median(v) as v",
                    "select median(v) as v from input",
                    "count(*) + floor(sum(v))"));

    /** The child JVM. It prints its time, then its checksum. */
    public static void main(String[] args) throws Exception {
        try (Route aggkit = new Route(route -> route.to("aggkit:" + args[0] + "&outputType=StreamList")
                .process(exchange -> exchange.getMessage()
                        .setBody(checksumOf(
                                exchange.getMessage().getMandatoryBody(Iterator.class),
                                args[0].contains("orderBy")))))) {
            System.out.println(aggkit.time(new File(args[1]), 1).seconds());
            System.out.println(aggkit.answer());
        }
    }

    private static long checksumOf(Iterator<?> rows, boolean ascends) {
        long sum = 0;
        long last = Long.MIN_VALUE;
        while (rows.hasNext()) {
            Object cell = requireNonNull(((Map<?, ?>) rows.next()).get("v"));
            long value = cell instanceof Number number ? number.longValue() : Long.parseLong(cell.toString());
            if (ascends && value < last) {
                throw new IllegalStateException(value + " follows " + last);
            }
            last = value;
            sum += value + 1;
        }
        return sum;
    }

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        int rows = Math.multiplyExact(settings.rows(), TIMES_THE_ROWS);
        Path file = settings.data().resolve("spill-" + rows + "-" + settings.seed() + ".csv");
        Path folder = Files.createTempDirectory(Files.createDirectories(settings.data()), "duckdb");
        try (DuckDb duckDb = new DuckDb()) {
            if (Files.notExists(file)) {
                Path draft = folder.resolve("draft.csv");
                duckDb.execute(
                        "copy (select 'k' || (range * 7919 %% %1$d) as k, hash(range, %2$d) %% 1000000000 as v from range(%1$d)) to %3$s"
                                .formatted(rows, settings.seed(), DuckDb.literal(draft)));
                Files.move(draft, file);
            }
            duckDb.execute("set temp_directory = " + DuckDb.literal(folder));
            duckDb.execute("set memory_limit = '256MiB'");
            for (Job job : JOBS) {
                if (job.name.matches(System.getProperty("aggkit.only", ".*"))) {
                    race(job, file.toFile(), rows, duckDb, report);
                }
            }
        } finally {
            Files.deleteIfExists(folder);
        }
    }

    private static void race(Job job, File file, int rows, DuckDb duckDb, Report report) throws Exception {
        List<String> small = ChildRun.output(ChildRun.java(SMALL, SpillBenchmark.class, job.step, file));
        List<String> large = ChildRun.output(ChildRun.java(LARGE, SpillBenchmark.class, job.step, file));
        Timing ours = new Timing(rows, Double.parseDouble(small.get(0)));
        requireSame(job, small.get(1), large.get(1));
        report.compare(job.name, ours, "itself in a large heap", new Timing(rows, Double.parseDouble(large.get(0))));
        Timing theirs;
        try {
            theirs = duckDb.time(file, rows, job.sql);
        } catch (SQLException e) {
            report.remark(
                    job.name,
                    duckDb.name() + " fails: "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            return;
        }
        requireSame(
                job,
                small.get(1),
                String.valueOf(duckDb.rows("select (" + job.checksum + ")::bigint as sum from answer")
                        .get(0)
                        .get("sum")));
        report.compare(job.name, ours, duckDb.name(), theirs);
    }

    private static void requireSame(Job job, String ours, String theirs) {
        if (!ours.equals(theirs)) {
            throw new IllegalStateException("The answers to " + job.name + " differ: " + ours + " and " + theirs);
        }
    }
}
