package io.aggkit.camel;

import static io.aggkit.camel.Routes.json;
import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import io.aggkit.AggkitException;
import io.aggkit.internal.camel.strategy.StateFormat;
import io.aggkit.internal.option.Definition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.processor.aggregate.MemoryAggregationRepository;
import org.apache.camel.processor.aggregate.OptimisticLockRetryPolicy;
import org.apache.camel.processor.aggregate.jdbc.JdbcAggregationRepository;
import org.apache.camel.spi.OptimisticLockingAggregationRepository.OptimisticLockingException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

final class AggregateStrategyTest {
    private static final Aggkit<Integer> TOTALS =
            Aggkit.<Integer>group().select("count(*) as n", "sum(value) as total");

    @TempDir
    Path folder;

    @RegisterExtension
    final Routes routes = new Routes();

    @RegisterExtension
    final Routes restarted = new Routes();

    public record Sale(int id, String item) {}

    public static final class Tally {
        public long sum;
    }

    private static Aggkit<Integer> withMutableFold(Class<Tally> stateType) {
        BiFunction<Tally, Integer, Tally> add = (tally, value) -> {
            tally.sum += value;
            return tally;
        };
        return stateType == null
                ? TOTALS.fold("tally", first -> new Tally(), add)
                : TOTALS.fold("tally", stateType, first -> new Tally(), add);
    }

    private JdbcAggregationRepository repository() {
        SQLiteConfig config = new SQLiteConfig();
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        config.setJournalMode(SQLiteConfig.JournalMode.MEMORY);
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setBusyTimeout(30_000);
        SQLiteDataSource file = new SQLiteDataSource(config);
        file.setUrl("jdbc:sqlite:" + folder.resolve("groups.db"));
        for (String table : List.of("open", "open_completed")) {
            new JdbcTemplate(file)
                    .execute("create table if not exists " + table
                            + " (id text primary key, exchange blob, version bigint)");
        }
        var repository = new JdbcAggregationRepository(new DataSourceTransactionManager(file), "open", file) {
            /** Camel casts the version to Long, which SQLite's driver gives only for a large number. */
            @Override
            protected void insert(CamelContext context, String key, Exchange exchange, String table, Long version)
                    throws Exception {
                super.insert(context, key, exchange, table, Math.max(version, 1L << 32));
            }
        };
        // SQLite tells a duplicate key by its message alone.
        repository.setJdbcOptimisticLockingExceptionMapper(e -> {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
            return cause instanceof OptimisticLockingException
                    || String.valueOf(cause.getMessage()).contains("UNIQUE");
        });
        repository.setRecoveryInterval(100);
        return repository;
    }

    private static AggregateDefinition aggregate(RouteBuilder dsl, Aggkit<?> operation) {
        return dsl.from("direct:in").aggregate(dsl.constant("all"), operation.strategy());
    }

    private void sendFromThreads(int rows) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            List<Callable<Exchange>> sends = IntStream.rangeClosed(1, rows)
                    .<Callable<Exchange>>mapToObj(value -> () -> routes.send(value))
                    .toList();
            for (Future<Exchange> sent : threads.invokeAll(sends)) {
                assertThat(sent.get().getException()).isNull();
            }
        } finally {
            threads.shutdown();
        }
    }

    private static OptimisticLockRetryPolicy atOnce() {
        return new OptimisticLockRetryPolicy()
                .retryDelay(0)
                .maximumRetryDelay(0)
                .exponentialBackOff();
    }

    static Stream<Aggkit<Integer>> definitions() {
        return Stream.of(
                TOTALS,
                TOTALS.select("list(value)").sortInput("value desc"),
                withMutableFold(null),
                withMutableFold(Tally.class));
    }

    @ParameterizedTest
    @MethodSource("definitions")
    void aRetryGoesOnFromTheSameVersion(Aggkit<Integer> operation) throws Exception {
        AtomicInteger adds = new AtomicInteger();
        var losesEveryThirdRace = new MemoryAggregationRepository(true) {
            @Override
            public Exchange add(CamelContext context, String key, Exchange before, Exchange after) {
                if (adds.incrementAndGet() % 3 == 0) {
                    throw new OptimisticLockingException();
                }
                return super.add(context, key, before, after);
            }
        };
        routes.start(dsl -> aggregate(dsl, operation)
                .aggregationRepository(losesEveryThirdRace)
                .optimisticLocking()
                .optimisticLockRetryPolicy(atOnce())
                .completionSize(700)
                .to("mock:out"));
        List<Integer> rows = IntStream.rangeClosed(1, 700).boxed().toList();
        rows.forEach(routes::send);
        assertThat(routes.awaitOnlyResult()).isEqualTo(json(operation.apply(rows)));
    }

    @Test
    void threadsUnderOptimisticLockingCountEachRowOnce() throws Exception {
        routes.start(dsl -> aggregate(dsl, withMutableFold(Tally.class))
                .optimisticLocking()
                .optimisticLockRetryPolicy(atOnce())
                .completionSize(3000)
                .to("mock:out"));
        sendFromThreads(3000);
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'n':3000,'total':4501500,'tally':{'sum':4501500}}]");
    }

    @Test
    void aBadValueFailsItsSenderAndLeavesTheGroupAsItWas() throws Exception {
        routes.start(dsl -> aggregate(dsl, TOTALS.batch(true)).completionSize(2).to("mock:out"));
        routes.send(List.of(1, 2));
        List<Object> lateFault = new ArrayList<>(Collections.nCopies(10_000, 1));
        lateFault.add("many");
        assertThat(routes.send(lateFault).getException())
                .hasStackTraceContaining("row 10003")
                .hasStackTraceContaining("many");
        routes.send(List.of(4));
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'n':3,'total':7}]");
    }

    @Test
    void aFaultAtCompletionGoesToTheErrorHandler() throws Exception {
        routes.start(dsl -> {
            dsl.errorHandler(dsl.deadLetterChannel("mock:out"));
            aggregate(dsl, Aggkit.group("regoin")).completionSize(1).to("mock:result");
        });
        routes.send(row("region", "north"));
        assertThat(routes.awaitOut(1).getExchanges().get(0).getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class))
                .hasMessageContainingAll("regoin", "region");
        assertThat(routes.context()
                        .getEndpoint("mock:result", MockEndpoint.class)
                        .getExchanges())
                .isEmpty();
    }

    @Test
    void thousandsOfStoredRowsSurviveARestartWithTheirType() throws Exception {
        LambdaRouteBuilder route = dsl -> aggregate(dsl, Aggkit.list().batch(true))
                .aggregationRepository(repository())
                .completionSize(12)
                .to("mock:out");
        List<Sale> sales = IntStream.range(0, 12_000)
                .mapToObj(id -> new Sale(id, "item " + id))
                .toList();
        routes.start(route);
        IntStream.range(0, 11).forEach(part -> routes.send(sales.subList(part * 1000, part * 1000 + 1000)));
        routes.context().stop();
        restarted.start(route);
        restarted.send(sales.subList(11_000, 12_000));
        assertThat(restarted.awaitOut(1).getExchanges().get(0).getMessage().getBody())
                .isEqualTo(sales);
    }

    @Test
    void threadsShareAStoredGroupUnderOptimisticLocking() throws Exception {
        routes.start(dsl -> aggregate(dsl, withMutableFold(Tally.class))
                .aggregationRepository(repository())
                .optimisticLocking()
                .optimisticLockRetryPolicy(atOnce())
                .completionPredicate(dsl.body().isEqualTo(0))
                .eagerCheckCompletion()
                .to("mock:out"));
        sendFromThreads(200);
        routes.send(0);
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'n':201,'total':20100,'tally':{'sum':20100}}]");
    }

    @Test
    void aStoredGroupCompletesByTimeout() throws Exception {
        routes.start(dsl -> aggregate(dsl, TOTALS.batch(true))
                .aggregationRepository(repository())
                .completionTimeout(50)
                .completionTimeoutCheckerInterval(20)
                .to("mock:out"));
        routes.send(List.of(1, 2));
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'n':2,'total':3}]");
    }

    @Test
    void aFailedDeliveryIsRecoveredWithTheSameResult() throws Exception {
        AtomicBoolean down = new AtomicBoolean(true);
        routes.start(dsl -> aggregate(dsl, TOTALS)
                .aggregationRepository(repository())
                .completionSize(3)
                .process(exchange -> {
                    if (down.getAndSet(false)) {
                        throw new IllegalStateException("down");
                    }
                })
                .to("mock:out"));
        List.of(1, 2, 4).forEach(routes::send);
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'n':3,'total':7}]");
        assertThat(down).isFalse();
    }

    @Test
    void aStoredGroupOfAnotherDefinitionIsRefusedAndKept() throws Exception {
        routes.start(dsl -> aggregate(dsl, TOTALS)
                .aggregationRepository(repository())
                .completionSize(2)
                .to("mock:out"));
        routes.send(1);
        restarted.start(dsl -> aggregate(dsl, TOTALS.where("value > 0"))
                .aggregationRepository(repository())
                .completionSize(2)
                .to("mock:out"));
        assertThat(restarted.send(2).getException()).hasStackTraceContaining("another definition");
        routes.send(4);
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'n':2,'total':5}]");
    }

    @Test
    void aFoldWithoutAStateClassIsRefusedAtTheStart() {
        assertThatThrownBy(() -> routes.start(dsl -> aggregate(dsl, withMutableFold(null))
                        .aggregationRepository(repository())
                        .completionSize(2)
                        .to("mock:out")))
                .hasStackTraceContaining("each fold has to name a state class");
    }

    @Test
    void everyChangedOrMissingByteOfAStoredStateIsNoticed() {
        StateFormat format = new StateFormat(Definition.parse("group?by=k"));
        byte[] stored = format.frame(new byte[] {1, 2, 3});
        assertThat(new StateFormat(Definition.parse("group?by=k&maxGroups=5")).unframe(stored))
                .containsExactly(1, 2, 3);
        for (int at = 0; at < stored.length; at++) {
            byte[] changed = stored.clone();
            changed[at] ^= 4;
            byte[] cut = Arrays.copyOf(stored, at);
            assertThatThrownBy(() -> format.unframe(changed)).isInstanceOf(AggkitException.class);
            assertThatThrownBy(() -> format.unframe(cut)).isInstanceOf(AggkitException.class);
        }
    }

    @Test
    void yamlAggregatesByABean() throws Exception {
        routes.startYaml("""
                - beans:
                    - name: totals
                      type: io.aggkit.camel.AggkitStrategy
                      properties:
                        operation: group?select=sum(value) as total
                - from:
                    uri: direct:in
                    steps:
                      - aggregate:
                          aggregationStrategy: totals
                          completionSize: 2
                          correlationExpression:
                            constant:
                              expression: all
                          steps:
                            - to:
                                uri: mock:out
                """);
        List.of("0.1", "0.2").forEach(routes::send);
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'total':0.3}]");
    }
}
