package io.aggkit.benchmarks;

import static io.aggkit.benchmarks.AggkitAggregator.SUM;

import com.zaxxer.hikari.HikariDataSource;
import io.aggkit.testing.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.commons.io.file.PathUtils;

/** Live aggregation against Camel's {@code aggregate}, in memory and with every acknowledged row on disk. */
final class LiveBenchmark implements Benchmark {
    private static final int SHOPS = 100;
    private static final int SENDERS = 16;
    private static final int MEMORY_ROWS = 500_000;
    private static final int ROWS_PER_SENDER = 1500;
    private static final int FILE_ROWS = 200_000;
    private static final String HEADER_KEY = "${header.shop}";

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Path folder = Files.createTempDirectory(Files.createDirectories(settings.data()), name);
        try {
            try (PostgresServer server = PostgresServer.start(true);
                    HikariDataSource pool = new HikariDataSource()) {
                pool.setDataSource(server.newDatabase().dataSource());
                pool.setMaximumPoolSize(SENDERS);
                requireFsync(pool);
                new Durable(settings, report, pool, folder).run();
            }
            new GrowthBenchmark(folder).run("growth", settings, report);
            new RestartBenchmark(folder).run("restart", settings, report);
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    static void inMemory(String name, Settings settings, Report report) throws Exception {
        Sales sales = sales(settings, MEMORY_ROWS);
        // Each lap is in a new context, whose first pass warms it up.
        var feeds = new Feeds(2);
        List<Timing> best = Race.best(
                settings.repeats(),
                () -> feeds.messages(new AggkitAggregator("memory", SUM + "&store=memory", component -> {}), sales, 1),
                () -> feeds.messages(CamelAggregator.inMemory(HEADER_KEY), sales, 1),
                () -> feeds.messages(new EmptyRoute(), sales, 1));
        report.compare(name, best.get(0), "aggregate keyed by simple", best.get(1));
        report.compare(name, best.get(0), "the ceiling: an empty route", best.get(2));
    }

    /** It has no totals to check. */
    private static final class EmptyRoute implements Aggregator {
        @Override
        public void install(RouteBuilder routes, ProcessorDefinition<?> input) {
            input.process(exchange -> {});
        }

        @Override
        public Map<String, Long> drain(CamelContext camel) {
            return Map.of();
        }

        @Override
        public void requireTotals(CamelContext camel, Map<String, Long> expected) {}
    }

    private static Sales sales(Settings settings, int mostRows) {
        return new Sales(Math.min(settings.rows(), mostRows), SHOPS);
    }

    static void requireFsync(DataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement sql = connection.createStatement();
                ResultSet row = sql.executeQuery(
                        "select current_setting('fsync') = 'on' and current_setting('synchronous_commit') = 'on'")) {
            if (!row.next() || !row.getBoolean(1)) {
                throw new IllegalStateException("PostgreSQL does not wait for the disk");
            }
        }
    }

    private interface Work {
        Timing time(Aggregator aggregator) throws Exception;
    }

    private record Durable(Settings settings, Report report, DataSource pool, Path folder) {
        void run() throws Exception {
            var feeds = new Feeds(1);
            Sales few = sales(settings, ROWS_PER_SENDER);
            Sales many = sales(settings, ROWS_PER_SENDER * SENDERS);
            Sales file = sales(settings, FILE_ROWS);
            Path inbox = folder.resolve("inbox");

            var one = CamelAggregator.onPostgres(HEADER_KEY, pool, "one");
            compare("one", SUM, ours -> feeds.messages(ours, few, 1), "one sender", () -> feeds.messages(one, few, 1));

            var sixteen = CamelAggregator.onPostgres(HEADER_KEY, pool, "many").lockingOptimistically();
            compare(
                    "many",
                    SUM,
                    ours -> feeds.messages(ours, many, SENDERS),
                    SENDERS + " senders",
                    () -> feeds.messages(sixteen, few, SENDERS));

            var splitter = CamelAggregator.onPostgres("${body[shop]}", pool, "split");
            Race.Lap split = () -> feeds.file(splitter, few, inbox, true);
            compare("split", SUM, ours -> feeds.file(ours, file, inbox, true), "a split file", split);
            compare("batch", SUM + "&batch=true", ours -> feeds.file(ours, file, inbox, false), "a split file", split);
        }

        private void compare(String name, String options, Work work, String how, Race.Lap peer) throws Exception {
            var postgres = new AggkitAggregator(name, options, component -> component.setDataSource(pool));
            var sqlite = AggkitAggregator.onSqlite(options, folder.resolve(name));
            List<Timing> best = Race.best(settings.repeats(), () -> work.time(postgres), () -> work.time(sqlite), peer);
            String peerName = "aggregate on PostgreSQL, " + how + "; aggkit on ";
            report.compare(name, best.get(0), peerName + "PostgreSQL", best.get(2));
            report.compare(name, best.get(1), peerName + "SQLite", best.get(2));
        }
    }
}
