package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.processor.aggregate.DefaultAggregateController;
import org.apache.camel.processor.aggregate.MemoryAggregationRepository;
import org.apache.camel.processor.aggregate.OptimisticLockRetryPolicy;
import org.apache.camel.processor.aggregate.jdbc.PostgresAggregationRepository;
import org.apache.camel.spi.AggregationRepository;
import org.apache.camel.util.concurrent.SynchronousExecutorService;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/** Camel's {@code aggregate} at its best: a group is one number, not a list of rows. */
final class CamelAggregator implements Aggregator {
    private final String key;
    private final AggregationRepository repository;
    private final DefaultAggregateController groups = new DefaultAggregateController();
    private final Map<String, Long> totals = new ConcurrentHashMap<>();

    private boolean isOptimistic;

    private CamelAggregator(String key, AggregationRepository repository) {
        this.key = key;
        this.repository = repository;
    }

    /** @param key in {@code simple} */
    static CamelAggregator inMemory(String key) {
        return new CamelAggregator(key, new MemoryAggregationRepository());
    }

    static CamelAggregator onPostgres(String key, DataSource pool, String table) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement sql = connection.createStatement()) {
            for (String suffix : new String[] {"", "_completed"}) {
                sql.execute("create table " + table + suffix
                        + " (id varchar(255) primary key, exchange bytea not null, version bigint not null)");
            }
        }
        var repository = new PostgresAggregationRepository(new DataSourceTransactionManager(pool), table, pool);
        // Its scan for lost deliveries would only take time from the rows.
        repository.setUseRecovery(false);
        return new CamelAggregator(key, repository);
    }

    /** Lets senders work side by side, in place of one lock for all groups. */
    CamelAggregator lockingOptimistically() {
        isOptimistic = true;
        return this;
    }

    @Override
    public void install(RouteBuilder routes, ProcessorDefinition<?> input) {
        AggregateDefinition aggregate = input.aggregate(routes.simple(key), CamelAggregator::add);
        if (isOptimistic) {
            aggregate.optimisticLocking().optimisticLockRetryPolicy(new OptimisticLockRetryPolicy().retryDelay(0));
        }
        aggregate
                .aggregationRepository(repository)
                .completionPredicate(exchange -> false)
                .aggregateController(groups)
                .executorService(new SynchronousExecutorService())
                .process(group -> totals.merge(
                        String.valueOf(group.getProperty(Exchange.AGGREGATED_CORRELATION_KEY)),
                        totalOf(group),
                        Long::sum));
    }

    private static Exchange add(@Nullable Exchange group, @Nullable Exchange row) {
        Map<?, ?> sale = (Map<?, ?>) requireNonNull(requireNonNull(row).getIn().getBody());
        Object cell = requireNonNull(sale.get("amount"));
        long amount = cell instanceof Long number ? number : Long.parseLong((String) cell);
        Exchange result = group == null ? row : group;
        result.getIn().setBody(group == null ? amount : totalOf(group) + amount);
        return result;
    }

    private static long totalOf(Exchange group) {
        return (Long) requireNonNull(group.getIn().getBody());
    }

    @Override
    public Map<String, Long> drain(CamelContext camel) {
        groups.forceCompletionOfAllGroups();
        Map<String, Long> delivered = Map.copyOf(totals);
        totals.clear();
        return delivered;
    }
}
