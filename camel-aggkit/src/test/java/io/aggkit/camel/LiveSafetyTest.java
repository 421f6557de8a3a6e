package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.live.LiveNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.support.SynchronizationAdapter;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No input is acknowledged while its rows could be lost. */
final class LiveSafetyTest extends LiveRoutes {
    private static final String REFUSE_WRITES =
            "create trigger refuse before insert on aggkit_blocks begin select raise(abort, 'no room'); end";

    private void execute(String sql) throws SQLException {
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("store/aggkit.db"));
                Statement statement = store.createStatement()) {
            statement.execute(sql);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:add", "seda:add?waitForTaskToComplete=Always&pollTimeout=20"})
    void aFileIsNotMovedUntilItsRowsAreStored(String hop) throws Exception {
        Path in = folder.resolve("in");
        AtomicInteger failures = new AtomicInteger();
        start(dsl -> {
            dsl.from("file:" + in + "?initialDelay=0&delay=20")
                    .onCompletion()
                    .onFailureOnly()
                    .process(file -> failures.incrementAndGet())
                    .end()
                    .split(dsl.body().tokenize("\n"))
                    // The last row does not come, so no row knows that it is the last.
                    .filter(dsl.body().isNotEqualTo("end"))
                    .to(hop);
            dsl.from(hop).to(SUM);
            dsl.from("aggkit:group:sum").process(this::collect);
        });
        execute(REFUSE_WRITES);
        Path file = Files.move(Files.writeString(folder.resolve("a.txt"), "1\n2\n3\nend"), in.resolve("a.txt"));
        await().pollInterval(Duration.ofMillis(10)).until(() -> failures.get() > 3);
        assertThat(file).exists();
        execute("drop trigger refuse");
        await().until(() -> !Files.exists(file));
        flush("sum");
        assertThat(results).containsExactly("{'total':6}");
    }

    @Test
    void aFailedCommitFailsTheSplitBeforeTheNextStepThoughEachRowsErrorIsCaught() throws Exception {
        start(dsl -> {
            dsl.from("direct:in").split(dsl.body()).to("direct:add").end().process(this::collect);
            dsl.from("direct:add").doTry().to(SUM).doCatch(Exception.class).log("caught");
        });
        execute(REFUSE_WRITES);
        assertThatThrownBy(() -> routes.ask(List.of(1, 2))).hasStackTraceContaining("no room");
        assertThat(results).isEmpty();
        execute("drop trigger refuse");
    }

    @ParameterizedTest
    @ValueSource(strings = {"durable", "memory"})
    void aRowThatArrivesDuringAStopIsCountedOrRefused(String store) throws Exception {
        String uri = SUM + "&store=" + store;
        start(dsl -> dsl.from(uri).process(this::collect));
        var context = routes.context();
        var producer = context.getEndpoint(uri).createProducer();
        producer.start();
        AtomicInteger accepted = new AtomicInteger();
        Thread sender = new Thread(() -> {
            try {
                while (true) {
                    var exchange = producer.getEndpoint().createExchange();
                    exchange.getMessage().setBody(1);
                    producer.process(exchange);
                    accepted.incrementAndGet();
                }
            } catch (Exception refused) {
                // The stop has ended the sending.
            }
        });
        sender.start();
        await().pollInterval(Duration.ofMillis(5)).until(() -> accepted.get() > 10);
        stop();
        sender.join();
        start(dsl -> dsl.from(uri).process(this::collect));
        flush("sum");
        assertThat(results).containsExactly("{'total':" + accepted + "}");
    }

    @ParameterizedTest
    @CsvSource({"a, b", "b, a"})
    void aStopFlushesAChainInMemoryWhileTheRoutesBehindItRun(String first, String second) throws Exception {
        String options = "?store=memory&completionManual=true&select=sum(value) as value";
        start(dsl -> {
            dsl.from("seda:out?pollTimeout=20").process(this::collect);
            dsl.from("aggkit:group:" + second + options).to("seda:out?pollTimeout=20");
            dsl.from("seda:between?pollTimeout=20").to("aggkit:group:" + second);
            dsl.from("aggkit:group:" + first + options + "&completionSize=2").to("seda:between?pollTimeout=20");
            dsl.from("direct:in").to("aggkit:group:" + first);
        });
        for (int value = 1; value <= 3; value++) {
            routes.ask(value);
        }
        stop();
        assertThat(results).containsExactly("{'value':6}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a later step", "an idempotent consumer", "a completion", "finally"})
    void nothingAcknowledgesARowOfASplitBeforeItIsStored(String what) throws Exception {
        List<Object> acknowledged = new CopyOnWriteArrayList<>();
        MemoryIdempotentRepository repository = new MemoryIdempotentRepository() {
            @Override
            public boolean confirm(String key) {
                return acknowledged.add(key);
            }
        };
        Processor acknowledge = row -> {
            if (row.getProperty(Exchange.EXCEPTION_CAUGHT) == null) {
                acknowledged.add(row.getMessage().getBody());
            }
        };
        start(dsl -> {
            var rows = dsl.from("direct:in").split(dsl.body());
            dsl.from("direct:add").to(SUM);
            switch (what) {
                case "a later step" -> rows.to("direct:add").process(acknowledge);
                case "an idempotent consumer" ->
                    rows.idempotentConsumer(dsl.body(), repository)
                            .completionEager(true)
                            .to("direct:add");
                case "finally" ->
                    rows.doTry()
                            .to(SUM)
                            .doCatch(Exception.class)
                            .log("caught")
                            .doFinally()
                            .process(acknowledge);
                default ->
                    rows.process(row -> row.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
                                @Override
                                public void onComplete(Exchange done) {
                                    acknowledged.add(done.getMessage().getBody());
                                }
                            }))
                            .to("direct:add");
            }
        });
        execute(REFUSE_WRITES);
        routes.send(List.of(1, 2, 3));
        execute("drop trigger refuse");
        assertThat(acknowledged).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aShortFaultInASplitCountsOrFailsEachRowAndKeepsTheirOrder(boolean redelivers) throws Exception {
        List<Integer> dead = new CopyOnWriteArrayList<>();
        List<Integer> counted = new CopyOnWriteArrayList<>();
        AtomicInteger faults = new AtomicInteger();
        Processor mend = failed -> {
            if (faults.incrementAndGet() == 3) {
                execute("drop trigger refuse");
            }
        };
        start(dsl -> {
            dsl.errorHandler(dsl.deadLetterChannel("direct:dead")
                    .maximumRedeliveries(redelivers ? -1 : 0)
                    .redeliveryDelay(0)
                    .onExceptionOccurred(mend));
            dsl.from("direct:dead").process(row -> dead.add(row.getMessage().getBody(Integer.class)));
            dsl.from("direct:in")
                    .split(dsl.body())
                    .process(row -> {
                        int number = row.getMessage().getBody(Integer.class);
                        if (number == 100) {
                            execute(REFUSE_WRITES);
                        } else if (number == 150) {
                            // On a slow machine the fault has come and gone by now.
                            await().pollInterval(Duration.ofMillis(5))
                                    .until(() -> faults.get() >= 3
                                            || LiveNames.of(ComponentServices.of(component()))
                                                            .engineOf("all")
                                                            .status()
                                                            .fault()
                                                    != null);
                        }
                    })
                    .to("aggkit:list:all?completionManual=true");
            dsl.from("aggkit:list:all")
                    .process(all -> ((List<?>) all.getMessage().getBody()).forEach(row -> counted.add((Integer) row)));
        });
        List<Integer> rows = IntStream.range(0, 1000).boxed().toList();
        routes.ask(rows);
        flush("all");

        assertThat(dead).hasSize(redelivers ? 0 : 3);
        assertThat(counted)
                .isEqualTo(rows.stream().filter(row -> !dead.contains(row)).toList());
    }

    private AggkitComponent component() {
        return routes.context().getComponent("aggkit", AggkitComponent.class);
    }
}
