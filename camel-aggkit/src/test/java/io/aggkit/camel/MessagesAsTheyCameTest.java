package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Aggkit;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.live.LiveNames;
import io.aggkit.internal.live.LiveEngine;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Exchange;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What goes into a live step or a strategy comes out the same, or is refused. */
final class MessagesAsTheyCameTest extends LiveRoutes {
    private final List<Object> bodies = new CopyOnWriteArrayList<>();

    static final class Tally {
        private long rows;
        private Object note;

        Tally add(Object row) {
            rows++;
            note = row instanceof Thread ? row : note;
            return this;
        }
    }

    private void live(String definition) throws Exception {
        String[] parts = definition.split("\\?", 2);
        start(dsl -> {
            dsl.from("direct:in").to("aggkit:" + parts[0] + ":t?completionManual=true&" + parts[1]);
            dsl.from("aggkit:" + parts[0] + ":t")
                    .process(group -> bodies.add(group.getMessage().getBody()));
        });
    }

    private List<Object> flushed() throws Exception {
        flush("t");
        return bodies;
    }

    @Test
    void bytesStayBytesLiveAndInAStrategy() throws Exception {
        byte[] text = {'1', '2'};
        byte[] picture = {-119, 80, -1};
        live("list?size=2");
        routes.send(text);
        routes.send(picture);
        assertThat((List<?>) flushed().get(0)).map(byte[].class::cast).containsExactly(text, picture);

        start(dsl -> dsl.from("direct:in")
                .split(dsl.body(), Aggkit.list().strategy())
                .log("row"));
        assertThat(Routes.json(routes.send(List.of(text, picture)))).contains("'MTI=','iVD/'");
    }

    @Test
    void aHeaderOfBytesIsText() throws Exception {
        live("group?by=header('tenant') as tenant&where=header('tenant') = 'süd'&select=sum(value) as n");
        routes.send(
                "direct:in",
                "12".getBytes(StandardCharsets.UTF_8),
                Map.of("tenant", "süd".getBytes(StandardCharsets.UTF_8)));
        assertThat(flushed()).hasToString("[{tenant=süd, n=12}]");
    }

    @Test
    void theContentTypeTellsTheFormatWhereColumnsAreNamed() throws Exception {
        live("group?select=list(v) as v");
        routes.send("direct:in", "{\"v\":\"a\"}", Map.of(Exchange.CONTENT_TYPE, "application/vnd.shop+json"));
        routes.send(
                "direct:in",
                "v\nä".getBytes(StandardCharsets.ISO_8859_1),
                Map.of(Exchange.CONTENT_TYPE, "text/csv; charset=ISO-8859-1".getBytes(StandardCharsets.UTF_8)));
        assertThat(flushed()).hasToString("[{v=[a, ä]}]");
    }

    @Test
    void aRowThatCannotHaveNamedColumnsIsRefused() throws Exception {
        live("group?select=count(v) as n");
        assertThat(routes.send("{\"v\":1}").getException()).hasMessageContainingAll("is text", "format");
        assertThat(routes.send(null).getException()).hasMessageContainingAll("is null", "format");
        assertThat(routes.send(List.of(Map.of("v", 1))).getException()).hasMessageContaining("batch=true");
        assertThat(flushed()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            count(amuont)                  | {"amount": 1}                     | 'amount'
            count(qyt)                     | {"qty": 1}                        | 'qty'
            count(order_id)                | {"orderId": 1}                    | 'orderId'
            count(customer.adress.city)    | {"customer": {"address": {}}}     | 'customer.address.city'
            count(custmer.name)            | {"customer": {"name": "A"}}       | 'customer.name'
            count("amuont")                | {"amount": 1}                     |
            count(amuont) + count(amount)  | {"amount": 1}                     |
            count(line2)                   | {"line1": 1}                      |
            count(v)                       | {"k": 1}                          |
            count(paid)                    | {"ordered": 1}                    |
            """)
    void aColumnThatWasNeverSeenFailsOnlyOnANearMiss(String select, String row, String suggestion) throws Exception {
        live("group?format=json&select=" + select + " as n");
        Exception failure = routes.send(row).getException();
        if (suggestion != null) {
            assertThat(failure).hasMessageContaining("Did you mean " + suggestion);
            assertThat(flushed()).isEmpty();
        } else {
            assertThat(failure).isNull();
            LiveEngine engine = LiveNames.of(
                            ComponentServices.of(routes.context().getComponent("aggkit", AggkitComponent.class)))
                    .engineOf("t");
            assertThat(engine.status().unseenColumns()).hasSize(1);
        }
    }

    @Test
    void aColumnThatWasSeenStaysKnownOverARestart() throws Exception {
        live("group?select=count(rate) as n");
        routes.ask(Map.of("rate", 1));
        live("group?select=count(rate) as n");
        routes.ask(Map.of("date", 1));
        assertThat(flushed()).hasToString("[{n=1}]");
    }

    @Test
    void aFoldKeepsItsPrivateStateAndOneThatCannotBeStoredIsRefused() throws Exception {
        LambdaRouteBuilder tallies = dsl -> {
            String uri = Aggkit.<Object>group()
                    .fold(
                            "tally",
                            Tally.class,
                            first -> new Tally(),
                            (tally, row) -> tally.add(row.equals(0) ? Thread.currentThread() : row))
                    .completionManual(true)
                    .live(dsl.getContext(), "t");
            dsl.from("direct:in").to(uri);
            dsl.from(uri)
                    .process(group -> bodies.add(
                            ((Tally) group.getMessage().getBody(Map.class).get("tally")).rows));
        };
        start(tallies);
        routes.ask(1);
        assertThat(routes.send(0).getException())
                .hasMessageContainingAll("Thread cannot be kept", "field note of", "Tally");
        start(tallies);
        routes.ask(2);
        assertThat(flushed()).containsExactly(2L);
    }
}
