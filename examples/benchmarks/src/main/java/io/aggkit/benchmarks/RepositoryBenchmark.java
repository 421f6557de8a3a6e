package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import io.aggkit.camel.AggkitComponent;
import io.aggkit.camel.SnapshotIdempotentRepository;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.processor.idempotent.jdbc.JdbcMessageIdRepository;
import org.apache.camel.spi.IdempotentRepository;

/** New keys from one sender through {@code idempotentConsumer}, each on disk before the next is sent. */
record RepositoryBenchmark(DataSource pool) implements Benchmark {
    private static final int KEYS = 2000;
    private static final int FACTOR = 10;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        try (Connection connection = pool.getConnection();
                Statement sql = connection.createStatement()) {
            sql.execute("create table camel_messageprocessed (processorName varchar(255), messageId varchar(100),"
                    + " createdAt timestamp, primary key (processorName, messageId))");
        }
        int keys = settings.withAtMost(KEYS).rows();
        // A lap of the large case warms up for all.
        List<Timing> best = Race.best(
                settings.repeats(),
                () -> time(SnapshotIdempotentRepository::new, keys * FACTOR),
                () -> time(SnapshotIdempotentRepository::new, keys),
                () -> time(owner -> new JdbcMessageIdRepository(pool, owner), keys));
        report.compare(name, best.get(1), "JdbcMessageIdRepository, pooled and indexed, one sender", best.get(2));
        report.compare(name, best.get(0), "itself, a tenth as many keys", best.get(1));
    }

    private Timing time(Function<String, IdempotentRepository> named, int keys) throws Exception {
        String name = UUID.randomUUID().toString();
        Timing timing = send(named.apply(name), keys, keys);
        // After a restart, every key is a duplicate.
        send(named.apply(name), keys, 0);
        return timing;
    }

    private Timing send(IdempotentRepository repository, int keys, int expectedToPass) throws Exception {
        var passed = new AtomicInteger();
        try (CamelContext camel = new DefaultCamelContext()) {
            requireNonNull(camel.getComponent("aggkit", AggkitComponent.class)).setDataSource(pool);
            RouteBuilder.addRoutes(
                    camel,
                    routes -> routes.from("direct:keys")
                            .idempotentConsumer(routes.body(), repository)
                            .process(exchange -> passed.incrementAndGet()));
            camel.start();
            ProducerTemplate template = camel.createProducerTemplate();
            Timing.Step work = () -> {
                for (int key = 0; key < keys; key++) {
                    template.sendBody("direct:keys", "order-" + key);
                }
            };
            return Timing.bestOf(1, keys, () -> {}, work, () -> {
                if (passed.get() != expectedToPass) {
                    throw new IllegalStateException(passed + " keys passed, not " + expectedToPass);
                }
            });
        }
    }
}
