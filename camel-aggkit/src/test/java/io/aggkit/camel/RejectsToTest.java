package io.aggkit.camel;

import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.builder.Builder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

final class RejectsToTest {
    private static final String TOTAL = "select=count(*) as n, sum(amount) as total&rejectsTo=mock:bad";
    private static final String LIVE = "aggkit:group:sales?store=memory&completionManual=true&";
    private static final String CSV = "shop,amount\nA,1\nA,lots\nB,2\nB,3,4\n";
    private static final Map<String, Object> FILE = Map.of(Exchange.FILE_NAME, "in/a.csv", "tenant", 7);
    private static final String RESULT = "[{'n':2,'total':3}]";

    @RegisterExtension
    final Routes routes = new Routes();

    private static AggkitStrategy strategy(String options) {
        AggkitStrategy strategy = new AggkitStrategy();
        strategy.setOperation("group?" + options);
        return strategy;
    }

    private List<Message> rejects() {
        return routes.context().getEndpoint("mock:bad", MockEndpoint.class).getExchanges().stream()
                .map(Exchange::getMessage)
                .toList();
    }

    private List<Object> bodies() {
        return rejects().stream().map(Message::getBody).toList();
    }

    private static Long countOf(Exchange exchange) {
        return exchange.getMessage().getHeader(AggkitHeaders.REJECTED, Long.class);
    }

    @Test
    void eachBadRowIsAMessageAndAHeaderCountsThem() throws Exception {
        routes.start(builder -> builder.from("direct:in").to("aggkit:group?" + TOTAL));
        Exchange reply = routes.send("direct:in", CSV, FILE);
        assertThat(Routes.json(reply)).isEqualTo(RESULT);
        assertThat(reply.getMessage().getHeader(AggkitHeaders.REJECTED)).isEqualTo(2L);
        assertThat(bodies()).containsExactly("A,lots", "B,3,4");
        assertThat(rejects().get(0).getHeaders())
                .containsEntry(AggkitHeaders.REASON, "invalid")
                .containsEntry(AggkitHeaders.FILE, "a.csv")
                .containsEntry(AggkitHeaders.LINE, 3L)
                .containsEntry(AggkitHeaders.CSV_HEADER, "shop,amount")
                .containsEntry("tenant", 7)
                .doesNotContainKey(Exchange.FILE_NAME);
        assertThat(rejects().get(0).getHeader(AggkitHeaders.PROBLEM, String.class))
                .contains("'lots' is not a number");
        assertThat(countOf(routes.send(List.of(row("amount", 1))))).isZero();
    }

    @Test
    void theCountOfAStreamedResultIsWholeAtItsEnd() throws Exception {
        routes.start(builder -> builder.from("direct:in")
                .to("aggkit:list?where=amount + 1 > 2&format=csv&outputType=StreamList&rejectsTo=mock:bad")
                .split(builder.body())
                .streaming()
                .to("mock:out")
                .end());
        assertThat(countOf(routes.send("amount\n2\n" + "1\n".repeat(200_000) + "x\n3\n")))
                .isEqualTo(1);
        routes.awaitOut(2);
    }

    @Test
    void aLambdaThatThrowsMakesItsRowBad() throws Exception {
        routes.start(builder -> builder.from("direct:in")
                .process(Aggkit.list()
                        .where(row -> 6 / (Integer) row > 0)
                        .rejectsTo("mock:bad")
                        .processor()));
        assertThat(routes.ask(List.of(1, 0, 2))).isEqualTo("[1,2]");
        assertThat(bodies()).containsExactly(0);
    }

    @Test
    void aFailingEndpointFailsTheStep() throws Exception {
        routes.start(builder -> {
            builder.from("direct:in").to("aggkit:group?select=sum(amount)&rejectsTo=direct:full");
            builder.from("direct:full").throwException(new IOException("No space left"));
        });
        assertThat(routes.send("direct:in", CSV, FILE).getException())
                .hasMessageContaining("could not be sent to direct://full")
                .hasMessageContaining("'lots'")
                .hasRootCauseMessage("No space left");
    }

    @Test
    void rowsAreAppendedToAFileAsLines(@TempDir Path folder) throws Exception {
        routes.start(builder -> builder.from("direct:in")
                .to("aggkit:group?select=sum(amount)&rejectsTo=RAW(file:" + folder
                        + "?fileName=bad.txt&fileExist=Append)"));
        routes.send("direct:in", CSV, FILE);
        routes.send(List.of(row("amount", "x")));
        assertThat(folder.resolve("bad.txt")).hasContent("A,lots\nB,3,4\n{\"amount\":\"x\"}\n");
    }

    @Test
    void aSplitGoesOnWithoutItsBadRows() throws Exception {
        routes.start(builder -> builder.from("direct:in")
                .split(builder.body().tokenize("\n"), strategy("format=json&sortInput=amount&" + TOTAL))
                .to("mock:row")
                .end());
        Exchange reply = routes.send("direct:in", "{\"amount\":\"x\"}\n{\"amount\":1}\n{\"amo\n{\"amount\":2}", FILE);
        assertThat(Routes.json(reply)).isEqualTo(RESULT);
        assertThat(countOf(reply)).isEqualTo(2);
        assertThat(bodies()).containsExactly("{\"amount\":\"x\"}", "{\"amo");
        assertThat(rejects().get(1).getHeader(AggkitHeaders.FILE)).isEqualTo("a.csv");
    }

    @Test
    void anAggregateGoesOnWithoutItsBadRows() throws Exception {
        routes.start(builder -> builder.from("direct:in")
                .aggregate(builder.constant(1), strategy(TOTAL.replace("count(*)", "max(row_number())")))
                .completionSize(4)
                .to("mock:out"));
        Stream.of("x", 1, "y", 2).forEach(amount -> routes.send(row("amount", amount)));
        assertThat(routes.awaitOnlyResult()).isEqualTo(RESULT);
        assertThat(countOf(routes.awaitOut(1).getExchanges().get(0))).isEqualTo(2);
        assertThat(bodies()).containsExactly(row("amount", "x"), row("amount", "y"));
    }

    @Test
    void batchesLoseOnlyTheirBadRowsInStrategies() throws Exception {
        routes.start(builder -> builder.from("direct:in")
                .multicast(strategy("batch=true&" + TOTAL))
                .to("direct:aggregate")
                .end());
        routes.start(builder -> builder.from("direct:aggregate")
                .aggregate(builder.constant(1), strategy("batch=true&" + TOTAL))
                .completionSize(1)
                .to("mock:out"));
        assertThat(Routes.json(routes.send("direct:in", CSV, FILE))).isEqualTo(RESULT);
        assertThat(routes.awaitOnlyResult()).isEqualTo(RESULT);
        assertThat(bodies()).containsExactly("A,lots", "B,3,4", "A,lots", "B,3,4");
    }

    @Test
    void aLiveRowThatIsRefusedCountsNowhere() throws Exception {
        routes.start(builder -> builder.from("direct:in")
                .split(builder.body())
                .to(LIVE + "format=json&select=max(row_number()) as n, max(amount) as total&rejectsTo=mock:bad")
                .end()
                .to("aggkit:get:sales"));
        assertThat(routes.ask(List.of("{\"amount\":1}", "{\"amount\":\"x\"}", "{", "{\"amount\":3}")))
                .isEqualTo(RESULT);
        assertThat(bodies()).containsExactly("{\"amount\":\"x\"}", "{");
    }

    @Test
    void aLiveBatchThatIsMendedAndSentAgainAddsOnlyItsMendedRows() throws Exception {
        routes.start(builder ->
                builder.from("direct:in").to(LIVE + "batch=true&" + TOTAL).to("aggkit:get:sales"));
        Map<String, Object> headers = Map.of(Exchange.FILE_NAME, "a.csv", AggkitHeaders.MESSAGE_ID, "march");
        Exchange reply = routes.send("direct:in", CSV + "C,0\n", headers);
        assertThat(Routes.json(reply)).isEqualTo("[{'n':3,'total':3}]");
        assertThat(countOf(reply)).isEqualTo(2);
        assertThat(rejects().get(0).getHeaders()).doesNotContainKey(AggkitHeaders.MESSAGE_ID);
        String mended = CSV.replace("lots", "10").replace("3,4", "100") + "C,0\n";
        assertThat(Routes.json(routes.send("direct:in", mended, headers))).isEqualTo("[{'n':5,'total':113}]");
    }

    @Test
    void aRouteCanMendALiveRowAndSendItAgain() throws Exception {
        routes.start(builder -> {
            builder.from("direct:in")
                    .to(LIVE + "batch=true&" + TOTAL.replace("mock:bad", "direct:mend"))
                    .to("aggkit:get:sales");
            builder.from("direct:mend")
                    .setBody(builder.constant(row("amount", 2)))
                    .to("aggkit:group:sales");
        });
        assertThat(routes.ask(List.of(row("amount", "two"), row("amount", 1)))).isEqualTo(RESULT);
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                refusal("names no endpoint", route -> route.to("aggkit:list?rejectsTo=nowhere:x")),
                refusal(
                        "only one of the bad rows",
                        route -> route.to("aggkit:list?rejectsTo=RAW(file:target?fileName=a)")),
                refusal(
                        "Split the batch first",
                        route -> route.to(LIVE + "batch=true&where=row_number() > 1&" + TOTAL)),
                refusal(
                        "only at completion",
                        route -> route.aggregate(Builder.constant(1), strategy("sortInput=a&" + TOTAL))
                                .completionSize(2)
                                .to("mock:out")),
                refusal(
                        "each retry",
                        route -> route.aggregate(Builder.constant(1), strategy(TOTAL))
                                .optimisticLocking()
                                .completionSize(2)
                                .to("mock:out")));
    }

    private static Arguments refusal(String reason, Consumer<RouteDefinition> steps) {
        return Arguments.of(reason, steps);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refused")
    void theStartIsRefusedWithTheReason(String reason, Consumer<RouteDefinition> steps) {
        assertThatThrownBy(() -> routes.start(builder -> steps.accept(builder.from("direct:in"))))
                .hasStackTraceContaining(reason);
    }

    @Test
    void itNeedsARoute() {
        assertThatThrownBy(() -> Aggkit.list().rejectsTo("mock:bad").apply(List.of()))
                .hasMessageContaining("needs a route");
    }
}
