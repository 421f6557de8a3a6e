package io.aggkit.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import io.aggkit.testing.MessageDb;
import io.aggkit.testing.PostgresServer;

/** The merge and the idempotent repository, on a PostgreSQL server that waits for the disk. */
final class MergeBenchmark implements Benchmark {
    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        try (PostgresServer server = PostgresServer.start(true);
                HikariDataSource messageDb = new HikariDataSource();
                HikariDataSource store = new HikariDataSource()) {
            messageDb.setDataSource(MessageDb.install(server).dataSource());
            store.setDataSource(server.newDatabase().dataSource());
            LiveBenchmark.requireFsync(store);
            new CatchUpBenchmark(messageDb, store).run(name, settings, report);
            new RepositoryBenchmark(store).run("keys", settings, report);
        }
    }
}
