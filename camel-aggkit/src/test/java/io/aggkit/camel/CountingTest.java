package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.live.LiveNames;
import io.aggkit.internal.camel.stream.EventStores;
import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.live.LiveStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each acknowledged row counts once, or is kept as rejected. */
final class CountingTest extends LiveRoutes {
    private static final String TOTAL = "aggkit:group:sum?select=sum(v) as total&completionManual=true";

    private final List<String> rejected = new CopyOnWriteArrayList<>();
    private final AtomicInteger sent = new AtomicInteger();

    private void summing(LambdaRouteBuilder more) throws Exception {
        start(dsl -> {
            more.accept(dsl);
            dsl.from("aggkit:group:sum").process(this::collect);
            dsl.from("aggkit:rejected:sum")
                    .process(row ->
                            rejected.add(row.getMessage().getHeader(AggkitHeaders.REASON) + " " + Routes.json(row)));
        });
    }

    private void assertTotal(long total) throws Exception {
        flush("sum");
        assertThat(results).containsExactly("{'total':" + total + "}");
    }

    private static Map<String, Object> sale(Object id, Object value) {
        return Routes.row("id", id, "v", value);
    }

    private AggkitComponent component() {
        return routes.context().getComponent("aggkit", AggkitComponent.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&messageId=id"})
    void twoReadersOfOneStreamEachCount(String option) throws Exception {
        summing(dsl -> {
            dsl.from("direct:in").to("aggkit:stream:transfer?id=id&type='Moved'");
            for (String side : List.of("debit", "credit")) {
                dsl.from("aggkit:stream:transfer?consumerId=" + side)
                        .to(TOTAL + option)
                        .process(row -> sent.incrementAndGet());
            }
        });
        for (int id = 0; id < 3; id++) {
            routes.ask(sale(id, 1));
        }
        await().until(() -> sent.get() == 6);
        assertTotal(6);
    }

    @Test
    void eachConsumerOfAQueueWithSeveralCounts() throws Exception {
        String topic = "seda:news?multipleConsumers=true&pollTimeout=20";
        summing(dsl -> {
            dsl.from("direct:in").to(topic);
            dsl.from(topic).to(TOTAL).process(row -> sent.incrementAndGet());
            dsl.from(topic).setBody(dsl.constant(sale(0, 10))).to(TOTAL).process(row -> sent.incrementAndGet());
        });
        for (int pass = 0; pass < 5; pass++) {
            sendAs("x", sale(0, 1));
        }
        await().until(() -> sent.get() == 10);
        assertTotal(11);
        assertThat(StoredRejectedRows.counts(ComponentServices.of(component()).database()))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"split", "batch", "header"})
    void anIdKnowsItsRowInAnyPollAndSeveralRowsMayShareIt(String way) throws Exception {
        summing(dsl -> {
            switch (way) {
                case "split" -> dsl.from("direct:in").split(dsl.body()).to(TOTAL + "&messageId=id");
                case "batch" -> dsl.from("direct:in").to(TOTAL + "&messageId=id&batch=true");
                default ->
                    dsl.from("direct:in")
                            .split(dsl.body())
                            .process(row -> row.getMessage()
                                    .setHeader(
                                            AggkitHeaders.MESSAGE_ID,
                                            row.getMessage().getBody(Map.class).get("id")))
                            .to(TOTAL);
            }
        });
        routes.ask(List.of(sale("A", 1), sale("A", 1), sale("B", 10), sale("C", 100)));
        routes.ask(List.of(sale("C", 100), sale("A", 1), sale("A", 1), sale("C", 1000), sale("D", 10_000)));
        routes.ask(List.of(sale("D", 10_000), sale("B", 20)));

        assertTotal(11_112);
        await().untilAsserted(() -> assertThat(rejected).containsExactly("conflict {'id':'B','v':20}"));
    }

    @Test
    void anInputThatWasStoredInPartAddsTheOtherRowsOfItsId() throws Exception {
        AtomicBoolean failing = new AtomicBoolean(true);
        summing(dsl -> dsl.from("direct:in")
                .split(dsl.body())
                .process(row -> {
                    if (failing.getAndSet(false)) {
                        throw new IOException("Not now");
                    }
                })
                .to(TOTAL + "&messageId=id"));
        List<?> lines = List.of(sale("A", 1), sale("A", 10), sale("A", 100));
        assertThat(routes.send(lines).getException()).isNotNull();
        routes.ask(lines);
        routes.ask(lines);
        assertTotal(111);
    }

    @ParameterizedTest
    @ValueSource(strings = {"durable", "memory"})
    void aKnownIdWithOtherValuesIsKeptOnceUntilARouteHasTakenIt(String store) throws Exception {
        String uri = TOTAL + "&messageId=id&store=" + store;
        AtomicInteger attempts = new AtomicInteger();
        start(dsl -> dsl.from("direct:in").to(uri));
        for (Object row :
                List.of(sale("A", 1), Routes.row("id", "A", "v", "1", "unread", 5), sale("A", 50), sale("A", 50))) {
            routes.ask(row);
        }
        LiveStatus status =
                LiveNames.of(ComponentServices.of(component())).engineOf("sum").status();
        assertThat(List.of(status.rowsIn(), status.duplicates(), status.rejected()))
                .containsExactly(1L, 1L, 1L);

        RouteBuilder.addRoutes(
                routes.context(),
                dsl -> dsl.from("aggkit:rejected:sum").process(row -> {
                    if (attempts.incrementAndGet() == 1) {
                        throw new IOException("Not now");
                    }
                    rejected.add(row.getMessage().getHeader(AggkitHeaders.REASON) + " " + Routes.json(row));
                }));
        await().untilAsserted(() -> assertThat(rejected).containsExactly("conflict {'id':'A','v':50}"));
        await().during(Duration.ofMillis(300)).until(() -> attempts.get() == 2);
    }

    @Test
    void aValueThatOnlyACamelExpressionReadsIsAValue() throws Exception {
        summing(dsl -> dsl.from("direct:in")
                .to(Aggkit.group()
                        .select("total", "sum", dsl.header("v"))
                        .completionManual(true)
                        .live(dsl.getContext(), "sum")));
        for (int value : new int[] {1, 1, 2}) {
            Routes.json(routes.send("direct:in", "same", Map.of("v", value, AggkitHeaders.MESSAGE_ID, "x")));
        }
        assertTotal(1);
        await().untilAsserted(() -> assertThat(rejected).containsExactly("conflict 'same'"));
    }

    @Test
    void theHeaderTellsCopiesApartAndComesBackAsItWas() throws Exception {
        List<String> ids = new CopyOnWriteArrayList<>();
        Processor note = copy -> ids.add(copy.getMessage().getHeader(AggkitHeaders.MESSAGE_ID, String.class));
        summing(dsl -> {
            dsl.from(TOTAL.replace(":sum", ":unused")).stop();
            dsl.from("direct:add").to(TOTAL);
            dsl.from("direct:in")
                    .split(dsl.body())
                    .process(note)
                    .end()
                    .split(dsl.body(), AggregationStrategies.useOriginal())
                    .process(note)
                    .end()
                    .multicast()
                    .process(note)
                    .process(note)
                    .end()
                    .loop(2)
                    .process(note)
                    .end()
                    .recipientList(dsl.constant("mock:out,mock:out"))
                    .end()
                    .enrich("mock:out")
                    .process(note);
        });
        routes.send("direct:in", List.of(1, 2), Map.of(AggkitHeaders.MESSAGE_ID, "m".getBytes(StandardCharsets.UTF_8)));
        routes.awaitOut(3)
                .getExchanges()
                .forEach(copy -> ids.add(0, copy.getMessage().getHeader(AggkitHeaders.MESSAGE_ID, String.class)));

        assertThat(ids)
                .hasSize(12)
                .doesNotHaveDuplicates()
                .contains("m/0", "m/1")
                .endsWith("m");
    }

    @Test
    void aMessageThatCannotReachUsIsLeftAloneAndOneThatCanKeepsItsWayThroughRemoveProperties() throws Exception {
        summing(dsl -> {
            dsl.from("direct:other").split(dsl.body()).to("mock:out");
            dsl.from("direct:in")
                    .split(dsl.body())
                    .removeProperties("*")
                    .removeHeaders("*")
                    .to(TOTAL);
        });
        routes.ask("direct:other", List.of(1));
        sendAs("x", List.of(sale(0, 1), sale(0, 1)));
        sendAs("x", List.of(sale(0, 1), sale(0, 1)));

        Exchange row = routes.awaitOut(1).getExchanges().get(0);
        assertThat(row.getExchangeExtension().getSafeCopyProperty("CamelAggkitTrail", Object.class))
                .isNull();
        assertThat(row.getMessage().getHeaders()).isEmpty();
        assertTotal(2);
    }

    @Test
    void aSplitWhoseFirstStepIsDisabledIsFollowed() throws Exception {
        summing(dsl -> dsl.from("direct:in")
                .split(dsl.body())
                .parallelProcessing()
                .log("row")
                .disabled()
                .to(TOTAL));
        List<?> rows = IntStream.range(0, 50).mapToObj(value -> sale(0, value)).toList();
        sendAs("x", rows);
        sendAs("x", rows);
        assertTotal(49 * 25);
        assertThat(StoredRejectedRows.counts(ComponentServices.of(component()).database()))
                .isEmpty();
    }

    @Test
    void aWriteToAStreamHappensOnceAndOtherDataIsRejected() throws Exception {
        start(dsl -> {
            dsl.from("direct:in").to("aggkit:stream:sale?id=id&type='Sold'");
            dsl.from("aggkit:rejected:sale").process(row -> rejected.add(Routes.json(row)));
        });
        Map<String, Object> headers = Map.of(AggkitHeaders.MESSAGE_ID, "x", AggkitHeaders.EXPECTED_VERSION, -1L);
        for (Object body : List.of(sale(1, 1), "{\"v\": 1, \"id\": 1}")) {
            Exchange written = routes.send("direct:in", body, headers);
            assertThat(written.getException()).isNull();
            assertThat(written.getMessage().getHeader(AggkitHeaders.POSITION)).isEqualTo(0L);
        }
        sendAs("x", sale(1, 2));

        assertThat(EventStores.of(ComponentServices.of(component())).get(null).read("sale", 0, 10))
                .hasSize(1);
        await().untilAsserted(() -> assertThat(rejected).containsExactly("{'id':1,'v':2}"));
    }

    @Test
    void anInterruptFlagThatAStepLeavesEndsNoDelivery() throws Exception {
        start(dsl -> {
            dsl.from("direct:in").to("aggkit:list:one?size=1&completionManual=true");
            dsl.from("aggkit:list:one")
                    .process(this::collect)
                    .process(group -> Thread.currentThread().interrupt());
        });
        for (int value = 1; value <= 3; value++) {
            routes.ask(value);
            await().pollInterval(Duration.ofMillis(5)).until(results::size, Predicate.isEqual(value)::test);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"uri", "builder", "reload"})
    void aRouteCanBeReplacedByOneWithOtherTimes(String way) throws Exception {
        Function<Integer, RouteBuilder> route = hours -> new RouteBuilder() {
            @Override
            public void configure() {
                Aggkit<?> sum = Aggkit.group().select("sum(v) as total").maxAge(Duration.ofHours(hours));
                from("direct:in")
                        .routeId("in")
                        .to(
                                way.equals("uri")
                                        ? "aggkit:group:sum?select=sum(v) as total&maxAge=" + hours + "h"
                                        : sum.live(getContext(), "sum"));
            }
        };
        summing(dsl -> dsl.getContext().addRoutes(route.apply(5)));
        routes.ask(sale(0, 1));
        if (way.equals("reload")) {
            route.apply(1).updateRoutesToCamelContext(routes.context());
        } else {
            routes.context().getRouteController().stopRoute("in");
            routes.context().removeRoute("in");
            routes.context().addRoutes(route.apply(1));
        }
        routes.ask(sale(0, 1));
        pass(Duration.ofHours(1));
        await().untilAsserted(() -> assertThat(results).containsExactly("{'total':2}"));
    }

    @Test
    void aClockThatIsSetBackHoldsNoGroupOpenNotEvenOverARestart() throws Exception {
        LambdaRouteBuilder aging = dsl -> dsl.from("direct:in").to("aggkit:group:sum?select=sum(v) as total&maxAge=1h");
        pass(Duration.ofDays(10));
        summing(aging);
        routes.ask(sale(0, 1));
        pass(Duration.ofDays(-1));
        routes.ask(sale(0, 1));
        summing(aging);
        pass(Duration.ofHours(1));
        await().untilAsserted(() -> assertThat(results).containsExactly("{'total':2}"));
    }

    @Test
    void keysThatHaveLeftKeepTheirPositionsAndDoNotUseUpMaxGroups() throws Exception {
        start(dsl -> {
            dsl.from("direct:in")
                    .to(
                            "aggkit:runs:visit?partitionBy=id&select=max(row_number()) as n&completionManual=true&maxGroups=2");
            dsl.from("aggkit:runs:visit").process(this::collect);
        });
        for (String user : List.of("a", "b", "c", "d", "a")) {
            routes.ask(sale(user, 1));
            flush("visit");
        }
        assertThat(results).hasSize(5).endsWith("{'id':'a','n':2}");
    }

    @Test
    void theKeyOfAFailedMessageOutlivesARestartWithoutRemoveOnFailure() throws Exception {
        for (int round = 0; round < 2; round++) {
            start(dsl -> dsl.from("direct:in")
                    .idempotentConsumer(dsl.body(), new SnapshotIdempotentRepository("seen"))
                    .removeOnFailure(false)
                    .process(message -> sent.incrementAndGet())
                    .throwException(new IOException("Never")));
            routes.send("key");
        }
        assertThat(sent).hasValue(1);
    }

    @Test
    void aConflictThatIsSentAgainCountsOnce() throws Exception {
        start(dsl -> {
            dsl.from("direct:in").to(TOTAL + "&messageId=id");
            dsl.from("aggkit:rejected:sum").to("direct:in").process(row -> {
                if (sent.incrementAndGet() == 1) {
                    throw new IOException("It comes again");
                }
            });
            dsl.from("aggkit:group:sum").process(this::collect);
        });
        routes.ask(sale(1, 1));
        routes.ask(sale(1, 10));
        await().until(() -> sent.get() == 2);
        assertTotal(11);
    }

    @Test
    void theAttemptsOfAFailoverAreOneSend() throws Exception {
        summing(dsl -> {
            dsl.from("direct:in")
                    .setHeader(AggkitHeaders.MESSAGE_ID, dsl.constant("one"))
                    .loadBalance()
                    .failover()
                    .to("direct:first", "direct:second")
                    .end()
                    .to(TOTAL);
            dsl.from("direct:first").to(TOTAL).throwException(new IOException("After the send"));
            dsl.from("direct:second").to(TOTAL);
        });
        routes.ask(sale(1, 1));
        routes.ask(sale(1, 1));
        assertTotal(2);
    }

    @Test
    void routeIdsTellTheReadersOfOneStreamApart() throws Exception {
        summing(dsl -> {
            dsl.from("direct:in").to("aggkit:stream:transfer?id=id&type='Moved'");
            for (String side : List.of("debit", "credit")) {
                dsl.from("aggkit:stream:transfer").routeId(side).to(TOTAL).process(row -> sent.incrementAndGet());
            }
        });
        routes.ask(sale(1, 1));
        await().until(() -> sent.get() == 2);
        assertTotal(2);
    }
}
