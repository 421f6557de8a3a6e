package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import io.aggkit.testing.PostgresServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.commons.io.file.PathUtils;

/** Live state in the cache, on another replica, and far beyond the heap. Every acknowledged row is on disk. */
final class StateBenchmark implements Benchmark {
    /** The class path of the last release, which the script {@code run} builds. */
    private static final String RELEASE = "aggkit.release";

    private static final int SENDERS = 16;
    private static final int ROWS_PER_SENDER = 1500;
    private static final int SHOPS = 100;
    private static final int CACHED_GROUPS = 500_000;
    private static final int PART = 10;

    private final boolean large;

    /** @param large whether to measure the state that outgrows the heap, which takes long, or all else */
    StateBenchmark(boolean large) {
        this.large = large;
    }

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Path folder = Files.createTempDirectory(Files.createDirectories(settings.data()), name);
        try (PostgresServer server = PostgresServer.start(true);
                HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(server.newDatabase().dataSource());
            pool.setMaximumPoolSize(SENDERS);
            LiveBenchmark.requireFsync(pool);
            Map<String, Supplier<String>> stores = new LinkedHashMap<>();
            stores.put("PostgreSQL", () -> server.newDatabase().url());
            stores.put(
                    "SQLite", () -> folder.resolve(UUID.randomUUID().toString()).toString());
            Sales few = new Sales(Math.min(settings.rows(), ROWS_PER_SENDER), SHOPS);
            var repository = CamelAggregator.onPostgres("${header.shop}", pool, "peer");
            for (var store : stores.entrySet()) {
                if (large) {
                    Timing peer = new Feeds(settings.repeats()).messages(repository, few, 1);
                    beyondTheHeap(store.getKey(), store.getValue().get(), peer, settings, report);
                } else {
                    againstTheRelease(store.getKey(), store.getValue(), settings, report);
                }
            }
            if (!large) {
                onAnotherReplica(server, repository, few, settings, report);
                bytesPerGroup(
                        "store=memory",
                        AggkitAggregator.onSqlite(sumAndCount() + "&store=memory", folder),
                        settings,
                        report);
                bytesPerGroup(
                        "on SQLite",
                        AggkitAggregator.onSqlite(sumAndCount(), folder.resolve("bytes")),
                        settings,
                        report);
            }
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private static String sumAndCount() {
        return AggkitAggregator.SUM + ", count(*) as n&batch=true";
    }

    private static void againstTheRelease(String database, Supplier<String> stores, Settings settings, Report report)
            throws Exception {
        String own = System.getProperty("java.class.path");
        String release = System.getProperty(RELEASE);
        if (release == null) {
            report.remark("release", "is left out, since -D" + RELEASE + " names no class path");
            return;
        }
        String others = Stream.of(own.split(File.pathSeparator, -1))
                .filter(entry -> !entry.contains("camel-aggkit"))
                .collect(Collectors.joining(File.pathSeparator));
        Map<String, Timing> best = new HashMap<>();
        for (int repeat = 0; repeat < settings.repeats(); repeat++) {
            for (String classPath : List.of(own, release + File.pathSeparator + others)) {
                List<String> lines = ChildRun.output(ChildRun.java(
                        classPath, "-XX:+UseParallelGC", CachedStateRun.class, stores.get(), settings.rows()));
                for (int work = 0; work < lines.size(); work++) {
                    String[] figures = lines.get(work).split(" ", -1);
                    best.merge(
                            CachedStateRun.WORK.get(work) + classPath.equals(own),
                            new Timing(Integer.parseInt(figures[0]), Double.parseDouble(figures[1])),
                            BinaryOperator.minBy(Comparator.comparingDouble(Timing::seconds)));
                }
            }
        }
        for (String work : CachedStateRun.WORK) {
            report.compare(
                    work,
                    requireNonNull(best.get(work + true)),
                    "the release, on " + database,
                    requireNonNull(best.get(work + false)));
        }
    }

    private static void onAnotherReplica(
            PostgresServer server, Aggregator peer, Sales few, Settings settings, Report report) throws Exception {
        String store = server.newDatabase().url();
        Aggregator ours = new AggkitAggregator(
                "sales", AggkitAggregator.SUM, component -> AggkitAggregator.useStore(store, component));
        Feeds feeds = new Feeds(1);
        CamelContext owner = Feeds.start(ours, routes -> routes.from(Feeds.INPUT));
        try (owner) {
            for (int senders : List.of(1, SENDERS)) {
                Sales sales = new Sales(Math.min(settings.rows(), ROWS_PER_SENDER * senders), SHOPS);
                List<Timing> best = Race.best(
                        settings.repeats(),
                        () -> feeds.messages(ours, sales, senders),
                        () -> feeds.messages(peer, few, senders));
                report.compare(
                        "not the owner", best.get(0), "aggregate on PostgreSQL, senders: " + senders, best.get(1));
            }
        }
    }

    private static void bytesPerGroup(String where, Aggregator aggregator, Settings settings, Report report)
            throws Exception {
        int groups = Math.min(settings.rows(), CACHED_GROUPS);
        Sales sales = new Sales(groups, groups);
        List<Map<String, Object>> rows = sales.maps();
        try (CamelContext camel = Feeds.start(aggregator, routes -> routes.from(Feeds.INPUT));
                ProducerTemplate sender = camel.createProducerTemplate()) {
            long before = usedHeap();
            for (int from = 0; from < groups; from += Feeds.BATCH_ROWS) {
                sender.sendBody(Feeds.INPUT, rows.subList(from, Math.min(groups, from + Feeds.BATCH_ROWS)));
            }
            long bytes = usedHeap() - before;
            report.remark(
                    "cached group",
                    String.format(
                            Locale.ROOT, "%,12d  groups take %d bytes each, %s", rows.size(), bytes / groups, where));
            aggregator.requireTotals(camel, sales);
        }
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static void beyondTheHeap(String database, String store, Timing peer, Settings settings, Report report)
            throws Exception {
        int rows = 2 * settings.rows();
        int last = rows / PART;
        double[] early = child(store, 0, last);
        double tenth = bestStart(store, last, settings);
        double[] late = child(store, last, rows);
        double whole = bestStart(store, rows, settings);
        double[] waits = DoubleStream.concat(
                        Arrays.stream(early, 0, early.length - 1), Arrays.stream(late, 0, late.length - 1))
                .toArray();
        int lastBatches = Math.max(1, waits.length / PART);
        Timing atTheEnd = new Timing(
                Math.min(rows, lastBatches * Feeds.BATCH_ROWS),
                Arrays.stream(waits, waits.length - lastBatches, waits.length).sum());
        report.alone(
                "large",
                new Timing(rows, DoubleStream.of(waits).sum()),
                "rows with ids into half as many groups, -Xmx256m, on " + database);
        report.compare("its last tenth", atTheEnd, "aggregate on PostgreSQL; aggkit on " + database, peer);
        Arrays.sort(waits);
        double median = waits[waits.length / 2];
        double longest = waits[waits.length - 1];
        report.remark(
                "longest wait",
                String.format(
                        Locale.ROOT, "%22.3f  %.0f times the median of %.3f s", longest, longest / median, median));
        report.remark(
                "after a kill",
                String.format(Locale.ROOT, "%22.3f  to start, %.2f times the start on a tenth", whole, whole / tenth));
        report.alone("flush", new Timing(rows / 2, child(store, -1, rows)[0]), "groups, whose totals are right");
    }

    /** Until a row that it knows is acknowledged. */
    private static double bestStart(String store, int rows, Settings settings) throws Exception {
        double best = Double.MAX_VALUE;
        for (int repeat = 0; repeat < settings.repeats(); repeat++) {
            best = Math.min(best, child(store, rows - 1, rows)[1]);
        }
        return best;
    }

    private static double[] child(String store, int from, int to) throws Exception {
        return ChildRun.output(ChildRun.java("-Xmx256m", LargeStateRun.class, store, from, to)).stream()
                .mapToDouble(Double::parseDouble)
                .toArray();
    }
}
