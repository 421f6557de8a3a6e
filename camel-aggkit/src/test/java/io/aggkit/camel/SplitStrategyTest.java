package io.aggkit.camel;

import static io.aggkit.camel.Routes.json;
import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.processor.aggregate.UseLatestAggregationStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class SplitStrategyTest {
    private static final List<Integer> NUMBERS = List.of(1, 2, 3, 4);
    private static final Processor NOTHING = exchange -> {};
    private static final Processor FAIL_ON_THREE = exchange -> {
        if (exchange.getMessage().getBody().equals(3)) {
            throw new IllegalStateException("no threes");
        }
    };

    @RegisterExtension
    final Routes routes = new Routes();

    private final AggkitStrategy list = Aggkit.list().strategy();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "distinct?by=k&fill=true",
                "group?by=k&select=sum(v) as total, list(n) as ns&orderBy=total desc",
                "pivot?by=k&on=n % 2&select=sum(v)",
                "unpivot?by=n",
                "list?size=7&sortInput=k",
                "runs?startWhen=v < lag(v)&select=count(*) as n&outputFormat=csv"
            })
    void everyOperationGivesItsWholeBodyResult(String operation) throws Exception {
        AggkitStrategy strategy = Aggkit.parse(operation).strategy();
        routes.start(dsl -> {
            dsl.from("direct:plain").split(dsl.body(), strategy).process(NOTHING);
            dsl.from("direct:streaming").split(dsl.body(), strategy).streaming().process(NOTHING);
            dsl.from("direct:parallel")
                    .split(dsl.body(), strategy)
                    .parallelProcessing()
                    .process(NOTHING);
            dsl.from("direct:both")
                    .split(dsl.body(), strategy)
                    .streaming()
                    .parallelProcessing()
                    .process(NOTHING);
            dsl.from("direct:aggregate")
                    .split(dsl.body())
                    .aggregate(dsl.constant(1), strategy)
                    .completionSize(600)
                    .to("mock:out");
        });
        List<Map<String, Object>> rows = IntStream.range(0, 600)
                .mapToObj(n -> row("n", n, "k", "k" + n * 7 % 5, "v", n % 9 == 0 ? null : n * 31 % 17))
                .toList();
        for (String way : List.of("plain", "streaming", "parallel", "both")) {
            assertThat(routes.ask("direct:" + way, rows)).isEqualTo(routes.ask("aggkit:" + operation, rows));
            assertThat(routes.ask("direct:" + way, List.of())).isEqualTo(routes.ask("aggkit:" + operation, List.of()));
        }
        routes.send("direct:aggregate", rows, Map.of());
        assertThat(routes.awaitOnlyResult()).isEqualTo(routes.ask("aggkit:" + operation, rows));
    }

    @Test
    void theInputKeepsItsHeadersAndProperties() throws Exception {
        routes.start(dsl -> dsl.from("direct:in")
                .split(
                        dsl.body(),
                        Aggkit.group("header('who') as who")
                                .select("sum(value) as total")
                                .strategy())
                .setHeader("who", dsl.constant("row"))
                .setProperty("inner", dsl.constant(true)));
        Exchange result = routes.send("direct:in", NUMBERS, Map.of("who", "input"));
        assertThat(json(result)).isEqualTo("[{'who':'row','total':10}]");
        assertThat(result.getMessage().getHeader("who")).isEqualTo("input");
        assertThat(result.getProperty("inner")).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "parallel", "stopOnException", "shareUnitOfWork"})
    void aFailedRowFailsTheResult(String way) throws Exception {
        routes.start(dsl -> {
            SplitDefinition split = dsl.from("direct:in").split(dsl.body(), list);
            switch (way) {
                case "parallel" -> split.parallelProcessing().streaming();
                case "stopOnException" -> split.stopOnException();
                case "shareUnitOfWork" -> split.shareUnitOfWork();
                default -> {}
            }
            split.process(FAIL_ON_THREE).end().to("mock:out");
        });
        assertThat(routes.send(NUMBERS).getException()).hasStackTraceContaining("no threes");
        routes.awaitOut(0);
        assertThat(routes.ask(List.of(1, 2))).isEqualTo("[1,2]");
    }

    @Test
    void aRowThatWentToADeadLetterChannelFailsTheResult() throws Exception {
        routes.start(dsl -> {
            dsl.from("direct:in").split(dsl.body(), list).to("direct:row").end().to("mock:out");
            dsl.from("direct:row")
                    .errorHandler(dsl.deadLetterChannel("mock:dead"))
                    .process(FAIL_ON_THREE);
        });
        assertThat(routes.send(NUMBERS).getException()).hasMessageContainingAll("A row failed", "no threes");
        routes.awaitOut(0);
    }

    @Test
    void aFailedRowThatIsCaughtAndStoppedIsLeftOut() throws Exception {
        routes.start(dsl -> dsl.from("direct:in")
                .split(dsl.body(), list)
                .doTry()
                .process(FAIL_ON_THREE)
                .doCatch(IllegalStateException.class)
                .stop());
        assertThat(routes.ask(NUMBERS)).isEqualTo("[1,2,4]");
    }

    @Test
    void aBadValueAndAnUnknownColumnFailTheResult() throws Exception {
        routes.start(dsl -> dsl.from("direct:in")
                .split(dsl.body(), Aggkit.group().select("sum(v)").strategy())
                .process(NOTHING));
        List<Map<String, Object>> rows = List.of(row("v", 1), row("v", "x"), row("v", 2));
        Exchange failed = routes.send(rows);
        assertThat(failed.getException()).hasMessageContainingAll("row 2", "'x'");
        assertThat(failed.getMessage().getBody()).isEqualTo(rows);
        assertThat(routes.send(List.of(row("w", 1))).getException()).hasMessageContainingAll("v", "w");
    }

    @Test
    void anInputThatBreaksOffFailsTheResult() throws Exception {
        routes.start(
                dsl -> dsl.from("direct:in").split(dsl.body(), list).streaming().process(NOTHING));
        assertThat(routes.send(Stream.of(1, 2, 0).map(n -> 2 / n).iterator()).getException())
                .hasStackTraceContaining("by zero");
    }

    @Test
    void filteredAndStoppedRowsAreLeftOut() throws Exception {
        routes.start(dsl -> {
            Predicate even = exchange -> exchange.getMessage().getBody(Integer.class) % 2 == 0;
            dsl.from("direct:filter")
                    .split(dsl.body(), list)
                    .process(NOTHING)
                    .filter(even)
                    .process(NOTHING)
                    .end()
                    .end()
                    .to("log:after");
            dsl.from("direct:stop")
                    .split(dsl.body(), list)
                    .filter(even)
                    .stop()
                    .end()
                    .end()
                    .to("mock:out");
            dsl.from("direct:if")
                    .split(dsl.body(), list)
                    .filter(even)
                    .process(NOTHING)
                    .end()
                    .process(NOTHING);
            dsl.from("direct:strict")
                    .split(dsl.body(), list)
                    .stopOnException()
                    .filter(even)
                    .stop();
        });
        assertThat(routes.ask("direct:filter", NUMBERS)).isEqualTo("[2,4]");
        assertThat(routes.ask("direct:filter", List.of(1, 3))).isEqualTo("[]");
        routes.send("direct:stop", NUMBERS, Map.of());
        assertThat(routes.awaitOnlyResult()).isEqualTo("[1,3]");
        assertThat(routes.ask("direct:if", NUMBERS)).isEqualTo("[1,2,3,4]");
        assertThat(routes.send("direct:strict", NUMBERS, Map.of()).getException())
                .hasMessageContaining("stopOnException");
    }

    /** Lets the rows 1 to 3 end in reverse order. */
    private static void endLastFirst(RouteBuilder dsl) {
        AtomicInteger turn = new AtomicInteger(3);
        dsl.from("direct:turn").process(exchange -> {
            await().pollInterval(Duration.ofMillis(20))
                    .until(() -> turn.get() == exchange.getMessage().getBody(Integer.class));
            turn.decrementAndGet();
        });
    }

    @Test
    void aParallelSplitKeepsItsOrderThoughANestedOneLeaksItsIndex() throws Exception {
        routes.start(dsl -> {
            endLastFirst(dsl);
            dsl.from("direct:in")
                    .split(dsl.body(), list)
                    .streaming()
                    .parallelProcessing()
                    .split(dsl.body(), new UseLatestAggregationStrategy())
                    .to("direct:turn");
        });
        assertThat(routes.ask(List.of(List.of(1), List.of(2), List.of(3)))).isEqualTo("[1,2,3]");
    }

    @Test
    void aSequentialSplitInAParallelOneIsNotReordered() throws Exception {
        routes.start(dsl -> dsl.from("direct:in")
                .split(dsl.body(), list)
                .streaming()
                .parallelProcessing()
                .split(dsl.body(), list)
                .process(NOTHING));
        assertThat(routes.ask(List.of(List.of(1, 2), List.of(), List.of(3, 4, 5))))
                .isEqualTo("[[1,2],[],[3,4,5]]");
    }

    @Test
    void aMulticastKeepsTheOrderOfItsBranches() throws Exception {
        routes.start(dsl -> {
            endLastFirst(dsl);
            dsl.from("direct:in")
                    .multicast(list)
                    .streaming()
                    .parallelProcessing()
                    .to("direct:1", "direct:2", "direct:3");
            numberedReplies(dsl);
        });
        assertThat(routes.ask("")).isEqualTo("[1,2,3]");
    }

    @Test
    void aRecipientListKeepsTheOrderOfItsRecipients() throws Exception {
        routes.start(dsl -> {
            endLastFirst(dsl);
            dsl.from("direct:in")
                    .recipientList(dsl.body())
                    .aggregationStrategy(list)
                    .streaming()
                    .parallelProcessing();
            numberedReplies(dsl);
        });
        assertThat(routes.ask(List.of("direct:1", "direct:2", "direct:3"))).isEqualTo("[1,2,3]");
        assertThat(routes.ask(List.of())).isEqualTo("[]");
    }

    private static void numberedReplies(RouteBuilder dsl) {
        for (int n = 1; n <= 3; n++) {
            dsl.from("direct:" + n).setBody(dsl.constant(n)).to("direct:turn");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:fast,direct:slow", "direct:slow,direct:fast", "direct:slow"})
    void aTimeoutFailsTheResult(String recipients) throws Exception {
        CountDownLatch answered = new CountDownLatch(1);
        routes.start(dsl -> {
            dsl.from("direct:in")
                    .recipientList(dsl.body())
                    .aggregationStrategy(list)
                    .parallelProcessing()
                    .timeout(300);
            dsl.from("direct:fast").process(NOTHING);
            dsl.from("direct:slow").process(exchange -> answered.await());
        });
        Exchange result = routes.send(recipients);
        answered.countDown();
        assertThat(result.getException()).hasMessageContaining("within the timeout");
    }

    @Test
    void batchReadsEachMessageAsManyRows(@TempDir Path folder) throws Exception {
        routes.start(dsl -> dsl.from("direct:in")
                .split(
                        dsl.body(),
                        Aggkit.group().select("sum(v) as total").batch(true).strategy())
                .process(NOTHING));
        Path csv = Files.writeString(folder.resolve("a.csv"), "v\n1\n2\n");
        Path json = Files.writeString(folder.resolve("b.jsonl"), "{\"v\":4}\n");
        assertThat(routes.ask(List.of(csv, json, List.of(row("v", 8))))).isEqualTo("[{'total':15}]");
    }

    @Test
    void enrichIsRefusedAtTheStart() {
        assertThatThrownBy(() -> routes.start(dsl -> dsl.from("direct:in").enrich("direct:other", list)))
                .hasStackTraceContaining("cannot enrich");
    }

    private static String yaml(String operation) {
        return """
                - beans:
                    - name: totals
                      type: io.aggkit.camel.AggkitStrategy
                      properties:
                        operation: "%s"
                - from:
                    uri: direct:in
                    steps:
                      - split:
                          expression:
                            tokenize:
                              token: ";"
                          aggregationStrategy: totals
                          steps:
                            - filter:
                                expression:
                                  simple:
                                    expression: "${body} not contains 'skip'"
                                steps:
                                  - to:
                                      uri: log:row
                """.formatted(operation);
    }

    @Test
    void yamlNamesTheStrategyAsABean() throws Exception {
        routes.context().getPropertiesComponent().addInitialProperty("key", "k");
        routes.startYaml(yaml("group?by={{key}}&select=sum(v + v%10) as total&format=json"));
        assertThat(routes.ask("{\"k\":\"a\",\"v\":11};{\"k\":\"skip\"};{\"k\":\"a\",\"v\":2}"))
                .isEqualTo("[{'k':'a','total':16}]");
    }

    @Test
    void aWrongDefinitionInYamlFailsTheStart() {
        assertThatThrownBy(() -> routes.startYaml(yaml("group?select=summ(v)")))
                .hasStackTraceContaining("Did you mean 'sum'");
    }

    @Test
    void aStrategyWithoutAnOperationFailsTheStart() {
        assertThatThrownBy(() -> routes.start(dsl -> dsl.from("direct:in")
                        .split(dsl.body(), new AggkitStrategy())
                        .process(NOTHING)))
                .hasStackTraceContaining("needs the property operation");
    }

    @Test
    void aStepOrACursorMayFillOneMapAgainAndAgain() throws Exception {
        Map<String, Object> reused = new HashMap<>();
        routes.start(dsl -> {
            dsl.from("direct:in").split(dsl.body(), list).process(row -> {
                reused.put("v", row.getMessage().getBody());
                row.getMessage().setBody(reused);
            });
            dsl.from("direct:cursor").to("aggkit:list");
        });
        Iterator<?> cursor = NUMBERS.stream()
                .map(number -> {
                    reused.put("v", number);
                    return reused;
                })
                .iterator();

        assertThat(List.of(routes.ask(NUMBERS), routes.ask("direct:cursor", cursor)))
                .containsOnly("[{'v':1},{'v':2},{'v':3},{'v':4}]");
    }
}
