package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one step's reading means for the next, and what it does not. */
final class BetweenStepsTest extends LiveRoutes {
    private static final String GERMAN = "k;v;t\na;1.200;31.03.24 22:30 Z\nb;950;01.04.24 10:00 Z\n";
    private static final String READ =
            "aggkit:list?format=csv&decimalMark=,&dateFormat=dd.MM.yy HH:mm X&timeZone=Europe/Berlin";
    private static final String BY_DAY = "by=day(t) as day&select=sum(v) as v";
    private static final String TOTAL = "aggkit:group:sum?select=sum(v) as v&completionManual=true";

    private String answer(Object body, String... steps) throws Exception {
        start(dsl -> {
            RouteDefinition route = dsl.from("direct:in");
            Stream.of(steps).forEach(route::to);
            route.process(this::collect);
        });
        routes.ask(body);
        return results.get(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "&outputType=StreamList",
                "&outputFormat=json",
                "&outputFormat=csv&delimiter=;",
                "&outputFormat=jsonl&outputType=StreamList"
            })
    void aResultRemembersHowItsTextIsRead(String output) throws Exception {
        assertThat(answer(GERMAN, READ + output, "aggkit:distinct", "aggkit:group?" + BY_DAY))
                .isEqualTo("[{'day':1,'v':2150}]");
    }

    @Test
    void itsRowsDoSoInASplit() throws Exception {
        start(dsl -> {
            dsl.from("direct:in").to(READ).split(dsl.body()).to("aggkit:group:sum?completionManual=true&" + BY_DAY);
            dsl.from("aggkit:group:sum").process(this::collect);
        });
        routes.ask(GERMAN);
        flush("sum");
        assertThat(results).containsExactly("{'day':1,'v':2150}");
    }

    @Test
    void anotherBodyOnTheExchangeIsReadByItself() throws Exception {
        start(dsl -> dsl.from("direct:in")
                .to(READ)
                .setBody(dsl.constant(List.of(Map.of("v", "1.200"))))
                .to("aggkit:group?select=sum(v) as v")
                .process(this::collect));
        routes.ask(GERMAN);
        assertThat(results).containsExactly("[{'v':1.200}]");
    }

    @Test
    void whatTheOpeningProvedOrLeftInDoubtHoldsToo() {
        Aggkit<Object> first = Aggkit.list().format("csv").where("k = 'a'");
        Aggkit<Object> sum = Aggkit.group().select("sum(v) as v");
        assertThat(sum.apply(first.apply("k;v\na;1.200\nb;0,5"))).hasToString("[{v=1200}]");
        assertThatThrownBy(() -> sum.apply(first.apply("k;v\na;1.200"))).hasMessageContaining("decimalMark");
    }

    @Test
    void singleMessagesProveNothingAboutEachOtherAndKeepOneCurrency() throws Exception {
        LambdaRouteBuilder summing = dsl -> {
            dsl.from("direct:in").to(TOTAL);
            dsl.from("aggkit:group:sum").process(this::collect);
        };
        start(summing);
        routes.ask(Map.of("v", "$1,000.50"));
        assertThatThrownBy(() -> routes.ask(Map.of("v", "$1,000"))).hasStackTraceContaining("decimalMark");
        stop();
        start(summing);
        assertThatThrownBy(() -> routes.ask(Map.of("v", "2 \u20ac"))).hasStackTraceContaining("two currencies");
        routes.ask(Map.of("v", "$2"));
        flush("sum");
        assertThat(results).containsExactly("{'v':1002.50}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '`', textBlock = """
            group?by=k&select=sum(v) as v&decimalMark=,&delimiter=;    ! k;v/+49 30 1;1,5/
            group?by=k&select=sum(v) as v&decimalMark=,                ! k,v/+49 30 1,1.5/
            group?select=sum(v) as v&outputDecimalMark=,&outputDelimiter=tab&outputHeader=false ! 1,5/
            distinct?by=k&select=count(*) as n&where=v > 9&comment=#   ! k,v,n/
            pivot?by=k&on=v&where=v > 9                                ! k/
            """)
    void csvComesOutAsItIsAskedFor(String step, String csv) throws Exception {
        start(dsl -> dsl.from("direct:in")
                .to("aggkit:" + step + "&format=csv&outputFormat=csv")
                .process(result -> results.add(result.getMessage().getBody(String.class))));
        routes.ask("k;v\n+49 30 1;1,5\n");
        assertThat(results).containsExactly(csv.replace('/', '\n'));
    }

    @Test
    void anEmptyResultKeepsItsHeaderThroughSeveralSteps() throws Exception {
        assertThat(answer("k,v\na,1", "aggkit:list?format=csv&where=v > 1", "aggkit:distinct?outputFormat=csv"))
                .contains("k,v");
    }

    @Test
    void aComputedColumnHasOneJavaType() {
        List<Map<String, Object>> rows =
                List.of(Map.of("k", 1, "v", "1"), Map.of("k", 2.5, "v", "0.5"), Map.of("k", 3, "v", ""));
        assertThat((List<?>) Aggkit.parse("runs?by=k&select=sum(v) as s, coalesce(avg(v), 0) as a")
                        .apply(rows))
                .map(row -> ((Map<?, ?>) row).values().toArray())
                .map(Tuple::tuple)
                .containsExactly(
                        Tuple.tuple(1, BigDecimal.ONE, 1.0),
                        Tuple.tuple(2.5, new BigDecimal("0.5"), 0.5),
                        Tuple.tuple(3, null, 0.0));
    }

    @Test
    void positionsInWhereFollowSortInput() throws Exception {
        assertThat(answer(
                        "k,v\na,1\na,3\nb,5\nb,9",
                        "aggkit:list?format=csv&sortInput=v desc&partitionBy=k&where=row_number() = 1"))
                .isEqualTo("[{'k':'b','v':'9'},{'k':'a','v':'3'}]");
    }

    @Test
    void aSourceOfAMergeTakesTheOptionsForReading() throws Exception {
        start(dsl -> {
            Aggkit.merge("m")
                    .from("direct:in?aggkit.footerLines=1&aggkit.decimalMark=,")
                    .format("csv")
                    .messageId("k")
                    .where("v > 1000")
                    .to(TOTAL, dsl);
            dsl.from("aggkit:group:sum").process(this::collect);
        });
        routes.ask("k;v\na;1.200\nb;950\nSumme;2.150\n");
        flush("sum");
        assertThat(results).containsExactly("{'v':1200}");
    }
}
