package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.builder.Builder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

final class LiveIdentityTest extends LiveRoutes {
    private static final String COUNT = "aggkit:group:n?select=count(*) as n&completionManual=true";
    private static final String ADD = "direct:add";
    private static final String QUEUE = "seda:add?concurrentConsumers=3&pollTimeout=20";
    private static final List<List<Integer>> NESTED = List.of(List.of(1, 1), List.of(1, 1), List.of(1));

    private final AtomicInteger sent = new AtomicInteger();

    private static Arguments way(String name, int rows, Consumer<RouteDefinition> steps) {
        return arguments(name, rows, steps);
    }

    static Stream<Arguments> ways() {
        var body = Builder.body();
        return Stream.of(
                way("a split", 3, in -> in.split(body).to(ADD)),
                way("nested splits", 5, in -> in.split(body).split(body).to(ADD)),
                way(
                        "parallel splits",
                        5,
                        in -> in.split(body)
                                .parallelProcessing()
                                .split(body)
                                .parallelProcessing()
                                .to(ADD)),
                way("splits across seda", 5, in -> in.split(body).to("seda:split?pollTimeout=20")),
                way(
                        "two splits in turn",
                        6,
                        in -> in.split(body).to(ADD).end().split(body).to(ADD)),
                way(
                        "a send after a split that keeps its last row",
                        8,
                        in -> in.split(body)
                                .split(body, AggregationStrategies.useLatest())
                                .to(ADD)
                                .end()
                                .to(ADD)),
                way(
                        "two sends",
                        2,
                        in -> in.to(ADD).setBody(Builder.constant(2)).to(ADD)),
                way("two copies to one queue", 3, in -> in.to(QUEUE).to(QUEUE).to(ADD)),
                way("a wire tap", 2, in -> in.wireTap(ADD).to(ADD)),
                way("a loop of copies", 3, in -> in.loop(3).copy().to(ADD)),
                way("a multicast", 2, in -> in.multicast().parallelProcessing().to(ADD, ADD)),
                way("a recipient list", 2, in -> in.recipientList(Builder.constant(ADD + "," + ADD))),
                way(
                        "rows that keep only their header",
                        5,
                        in -> in.split(body).split(body).to("direct:wire")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("ways")
    void everyRowOfAnInputCountsOnceThoughTheInputComesTwice(String name, int rows, Consumer<RouteDefinition> steps)
            throws Exception {
        start(dsl -> {
            counting(dsl);
            steps.accept(dsl.from("direct:in"));
            dsl.from(QUEUE).to(ADD);
            dsl.from("seda:split?pollTimeout=20").split(dsl.body()).to(QUEUE);
            dsl.from("direct:wire")
                    .process(row -> routes.send(ADD, 1, row.getMessage().getHeaders()));
        });
        for (String id : List.of("first", "first", "second")) {
            sendAs(id, NESTED);
        }
        assertCounts(3 * rows, 2 * rows);
    }

    @Test
    void aFileThatComesAgainAfterARestartCountsOnce() throws Exception {
        Path in = Files.createDirectories(folder.resolve("in"));
        Files.writeString(in.resolve("a.txt"), "1\n1\n1");
        for (int round = 1; round <= 2; round++) {
            start(dsl -> {
                counting(dsl);
                dsl.from("file:" + in + "?noop=true&initialDelay=0")
                        .split(dsl.body().tokenize("\n"))
                        .to(QUEUE);
                dsl.from(QUEUE).to(ADD);
            });
            awaitSent(3 * round);
        }
        assertCounts(6, 3);
    }

    @Test
    void headersOfKafkaAndFilesAreNoIdentityOnOtherMessages() throws Exception {
        start(this::counting);
        Map<String, Object> headers = Map.of(
                "CamelKafkaTopic",
                "t",
                "CamelKafkaPartition",
                0,
                "CamelKafkaOffset",
                7L,
                "CamelFileAbsolutePath",
                "/a",
                "CamelFileLastModified",
                1L);
        routes.send(ADD, 1, headers);
        routes.send(ADD, 1, headers);
        assertCounts(2, 2);
    }

    @Test
    void theOutputOfAnAggregateIsNotTheMessageWhoseHeadersItHas() throws Exception {
        start(dsl -> {
            counting(dsl);
            dsl.from("direct:in")
                    .aggregate(dsl.constant(1), AggregationStrategies.useLatest())
                    .completionSize(2)
                    .to(ADD);
        });
        for (String id : List.of("a", "same", "b", "same")) {
            sendAs(id, 1);
        }
        assertCounts(2, 2);
    }

    @Test
    void aPolledMessageIsNotTheMessageThatPolledIt() throws Exception {
        start(dsl -> {
            counting(dsl);
            dsl.from("direct:in")
                    .pollEnrich("seda:polled", 5000, (input, polled) -> input)
                    .to(ADD);
        });
        for (int polled = 0; polled < 2; polled++) {
            routes.ask("seda:polled", polled);
            sendAs("same", 1);
        }
        assertCounts(2, 2);
    }

    @Test
    void aSplitThatTheErrorHandlerRepeatsGivesTheSameRows() throws Exception {
        start(dsl -> {
            counting(dsl);
            dsl.from("direct:in")
                    .errorHandler(
                            dsl.defaultErrorHandler().maximumRedeliveries(1).redeliveryDelay(0))
                    .to("direct:split");
            dsl.from("direct:split")
                    .errorHandler(dsl.noErrorHandler())
                    .split(dsl.body())
                    .stopOnException()
                    .to(ADD)
                    .process(row -> {
                        if (sent.get() == 2) {
                            throw new IllegalStateException("Not now");
                        }
                    });
        });
        sendAs("first", NESTED);
        assertCounts(5, 3);
    }

    private void counting(RouteBuilder dsl) {
        dsl.from(ADD).to(COUNT).process(row -> sent.incrementAndGet());
        dsl.from("aggkit:group:n").process(this::collect);
    }

    private void awaitSent(int sends) {
        await().pollInterval(Duration.ofMillis(5)).until(() -> sent.get() == sends);
    }

    private void assertCounts(int sends, int rows) throws Exception {
        awaitSent(sends);
        flush("n");
        assertThat(results).containsExactly("{'n':" + rows + "}");
    }
}
