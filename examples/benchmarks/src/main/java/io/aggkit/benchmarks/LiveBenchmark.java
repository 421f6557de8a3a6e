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
import javax.sql.DataSource;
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
            inMemory(settings, report);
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

    private static void inMemory(Settings settings, Report report) throws Exception {
        var feeds = new Feeds(settings.repeats());
        Sales sales = sales(settings, MEMORY_ROWS);
        Timing peer = feeds.messages(CamelAggregator.inMemory(HEADER_KEY), sales, 1);
        Timing aggkit =
                feeds.messages(new AggkitAggregator("memory", SUM + "&store=memory", component -> {}), sales, 1);
        report.compare("memory", aggkit, "aggregate keyed by simple", peer);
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
            var feeds = new Feeds(settings.repeats());
            Sales few = sales(settings, ROWS_PER_SENDER);
            Sales many = sales(settings, ROWS_PER_SENDER * SENDERS);
            Sales file = sales(settings, FILE_ROWS);
            Path inbox = folder.resolve("inbox");

            Timing one = feeds.messages(CamelAggregator.onPostgres(HEADER_KEY, pool, "one"), few, 1);
            compare("one", SUM, ours -> feeds.messages(ours, few, 1), "one sender", one);

            Timing sixteen = feeds.messages(CamelAggregator.onPostgres(HEADER_KEY, pool, "many"), few, SENDERS);
            compare("many", SUM, ours -> feeds.messages(ours, many, SENDERS), SENDERS + " senders", sixteen);

            Timing split = feeds.file(CamelAggregator.onPostgres("${body[shop]}", pool, "split"), few, inbox, true);
            compare("split", SUM, ours -> feeds.file(ours, file, inbox, true), "a split file", split);
            compare("batch", SUM + "&batch=true", ours -> feeds.file(ours, file, inbox, false), "a split file", split);
        }

        private void compare(String name, String options, Work work, String how, Timing peer) throws Exception {
            String peerName = "aggregate on PostgreSQL, " + how + "; aggkit on ";
            var postgres = new AggkitAggregator(name, options, component -> component.setDataSource(pool));
            report.compare(name, work.time(postgres), peerName + "PostgreSQL", peer);
            var sqlite = AggkitAggregator.onSqlite(options, folder.resolve(name));
            report.compare(name, work.time(sqlite), peerName + "SQLite", peer);
        }
    }
}
