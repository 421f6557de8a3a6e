package io.aggkit.camel;

import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class LiveEndpointsTest extends LiveRoutes {
    @Test
    void aFinishedGroupIsAMessageAndTheSenderKeepsItsOwn() throws Exception {
        start(dsl -> {
            dsl.from("aggkit:group:sales").to("mock:out");
            dsl.from("direct:in").to("aggkit:group:sales?by=shop&select=sum(n) as n&completionSize=2&maxAge=1h");
        });
        Exchange sent = routes.send(row("shop", "a", "n", 1));
        assertThat(Routes.json(sent)).isEqualTo("{'shop':'a','n':1}");
        assertThat(sent.getMessage().getHeaders()).isEmpty();
        routes.ask(row("shop", "a", "n", 2));
        assertThat(routes.awaitOnlyResult()).isEqualTo("{'shop':'a','n':3}");
        assertThat(routes.awaitOut(1).getExchanges().get(0).getMessage().getHeaders())
                .containsAllEntriesOf(
                        Map.of("CamelAggkitKey", "a", "CamelAggkitSize", 2L, "CamelAggkitClosedBy", "size"))
                .containsKey("AggkitMessageId");
    }

    @Test
    void aKeyOfSeveralColumnsIsAList() throws Exception {
        start(dsl -> dsl.from("aggkit:group:g?by=a,b&completionManual=true").to("mock:out"));
        routes.ask("aggkit:group:g", row("a", "x", "b", "y"));
        flush("g");
        assertThat(routes.awaitOut(1).getExchanges().get(0).getMessage().getHeader("CamelAggkitKey"))
                .isEqualTo(List.of("x", "y"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "group:g?maxAge=1s | group:g?maxAge=2s | two definitions",
                "group:g?maxAge=1s | list:g | two definitions",
                "group:g | group:g | No live aggregation named 'g'",
                "flush:h | group:g?maxAge=1s | No live aggregation named 'h'",
                "group:g?by=a | group:g | could wait for ever",
                "group:g?maxAge=1s&orderBy=a | group:g | needs the whole input",
                "group:g?maxAge=1s | flush:g | not for from",
                "group:a/b?maxAge=1s | group:g | letters, digits"
            })
    void aWrongPairOfEndpointsFailsTheStart(String to, String from, String message) {
        assertThatThrownBy(() -> start(dsl -> {
                    dsl.from("direct:in").to("aggkit:" + to);
                    dsl.from("aggkit:" + from).to("mock:out");
                }))
                .hasStackTraceContaining(message);
    }

    @Test
    void storedGroupsOfAnotherDefinitionFailTheStartAndAreKept() throws Exception {
        start(dsl -> dsl.from("direct:in").to(SUM));
        routes.ask(5);
        assertThatThrownBy(() -> start(dsl -> dsl.from("direct:in").to(SUM + "&by=value")))
                .hasStackTraceContaining("definition");
        start(dsl -> dsl.from(SUM + "&maxAge=1d").process(this::collect));
        flush("sum");
        assertThat(results).containsExactly("{'total':5}");
    }

    @Test
    void routesCanBeAddedLaterInAnyOrderAndRestarted() throws Exception {
        start(dsl -> dsl.from("direct:in").toD("aggkit:group:${header.name}"));
        RouteBuilder.addRoutes(routes.context(), dsl -> {
            dsl.from("aggkit:group:sum").routeId("out").process(this::collect);
            dsl.from("direct:other").routeId("other").to(SUM);
        });
        routes.ask("direct:other", 1);
        routes.context().getRouteController().stopRoute("other");
        routes.context().getRouteController().stopRoute("out");
        Routes.json(routes.send("direct:in", 2, Map.of("name", "sum")));
        routes.context().getRouteController().startRoute("out");
        flush("sum");
        assertThat(results).containsExactly("{'total':3}");
    }

    @Test
    void plainDistinctNeedsNoOptions() throws Exception {
        start(dsl -> {
            dsl.from("direct:in").to("aggkit:distinct:d");
            dsl.from("aggkit:distinct:d").process(this::collect);
        });
        for (String value : List.of("a", "b", "a")) {
            routes.ask(value);
        }
        flush("d");
        assertThat(results).containsExactly("'a'", "'b'");
    }

    @Test
    void theBuilderRunsLambdasAndFoldsLive() throws Exception {
        Aggkit<String> words = Aggkit.<String>group()
                .by("length", String::length)
                .fold("all", String.class, word -> "", String::concat)
                .messageId((String word) -> word)
                .completionTimeout(Duration.ofMinutes(1));
        for (String word : List.of("ab", "cd", "ab")) {
            start(dsl -> {
                dsl.from("direct:in").to(words.live(dsl.getContext(), "words"));
                dsl.from("aggkit:group:words").process(this::collect);
            });
            routes.ask(word);
        }
        flush("words");
        assertThat(results).containsExactly("{'length':2,'all':'abcd'}");
    }

    @Test
    void wholeBodiesAndMemoryTouchNoDisk() throws Exception {
        start(dsl -> dsl.from("direct:in")
                .to(SUM + "&store=memory")
                .setBody(dsl.constant(List.of(1)))
                .to("aggkit:list"));
        routes.ask(1);
        assertThat(folder).isEmptyDirectory();
    }
}
