package io.aggkit.camel;

import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;

final class LiveDeliveryTest extends LiveRoutes {
    public record Count(int total) {}

    private void startOn(String uri) throws Exception {
        start(dsl -> {
            dsl.from("direct:in").to(uri);
            dsl.from(uri).process(this::collect).to("mock:out");
        });
    }

    private Object closedBy(int count) throws InterruptedException {
        return routes.awaitOut(count).getExchanges().get(count - 1).getMessage().getHeader(AggkitHeaders.CLOSED_BY);
    }

    @Test
    void theLastPartialGroupComesOutAtItsDeadlineAfterARestart() throws Exception {
        String lists = "aggkit:list:l?size=2&completionTimeout=1m";
        startOn(lists);
        for (int value = 1; value <= 3; value++) {
            routes.ask(value);
        }
        assertThat(closedBy(1)).isEqualTo("rule");
        pass(Duration.ofSeconds(59));
        startOn(lists);
        pass(Duration.ofSeconds(1));
        assertThat(closedBy(1)).isEqualTo("timeout");
        assertThat(results).containsExactly("[1,2]", "[3]");
    }

    @Test
    void theLastRecordOfALogComesOut() throws Exception {
        startOn("aggkit:runs:log?startWhen=value like 'E%'&select=count(*) as lines&completionTimeout=5s");
        for (String line : List.of("E one", " at a", "E two", " at b", " at c")) {
            routes.ask(line);
        }
        pass(Duration.ofSeconds(5));
        assertThat(closedBy(2)).isEqualTo("timeout");
        assertThat(results).containsExactly("{'lines':2}", "{'lines':3}");
    }

    @Test
    void aKeyThatIsNeverIdleClosesByAge() throws Exception {
        startOn(SUM + "&completionTimeout=1m&maxAge=2m");
        for (int row = 0; row < 3; row++) {
            routes.ask(1);
            pass(Duration.ofSeconds(40));
        }
        assertThat(closedBy(1)).isEqualTo("age");
        assertThat(results).containsExactly("{'total':3}");
    }

    @Test
    void aSlowConsumerHoldsTheSendersBack() throws Exception {
        CountDownLatch free = new CountDownLatch(1);
        start(dsl -> {
            dsl.from("direct:in").to(SUM + "&completionSize=1&maxWaiting=2&deliveryTimeout=500ms");
            dsl.from("aggkit:group:sum").process(group -> free.await()).process(this::collect);
        });
        routes.ask(1);
        routes.ask(2);
        assertThatThrownBy(() -> routes.ask(3)).hasMessageContaining("maxWaiting");
        free.countDown();
        routes.ask(4);
        flush("sum");
        assertThat(results).containsExactly("{'total':1}", "{'total':2}", "{'total':4}");
    }

    @Test
    void aKeyPastMaxGroupsIsRefusedAndNothingIsEvicted() throws Exception {
        startOn(SUM + "&by=k&maxGroups=1");
        routes.ask(row("k", "a", "value", 1));
        assertThatThrownBy(() -> routes.ask(row("k", "b", "value", 5))).hasMessageContaining("maxGroups");
        routes.ask(row("k", "a", "value", 2));
        flush("sum");
        assertThat(results).containsExactly("{'k':'a','total':3}");
    }

    @Test
    void aBadRowSpoilsNeitherItsNeighboursNorARestart() throws Exception {
        start(dsl -> dsl.from("direct:in").split(dsl.body()).to(SUM));
        assertThatThrownBy(() -> routes.ask(List.of(1, "many", 2))).hasMessageContaining("many");
        startOn(SUM);
        flush("sum");
        assertThat(results).containsExactly("{'total':3}");
    }

    @Test
    void aGroupThatFailsOrIsRolledBackComesAgainWithItsId() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        start(dsl -> dsl.from(SUM).to("mock:out").process(group -> {
            switch (attempts.incrementAndGet()) {
                case 1 -> throw new IllegalStateException("Not now");
                case 2 -> group.setRollbackOnly(true);
                default -> collect(group);
            }
        }));
        routes.ask(SUM, 1);
        flush("sum");
        assertThat(results).containsExactly("{'total':1}");
        assertThat(routes.awaitOut(3).getExchanges().stream()
                        .map(group -> group.getMessage().getHeader(AggkitHeaders.MESSAGE_ID))
                        .distinct())
                .singleElement()
                .isNotNull();
    }

    @Test
    void aGroupThatCannotBeMappedGoesToTheErrorHandlerAndCountsAsDelivered() throws Exception {
        start(dsl -> {
            dsl.errorHandler(
                    dsl.deadLetterChannel("mock:out").maximumRedeliveries(2).redeliveryDelay(0));
            dsl.from(SUM + "&completionSize=1&outputClass=" + Count.class.getName())
                    .process(this::collect);
        });
        routes.ask("aggkit:group:sum", "1e30");
        routes.ask("aggkit:group:sum", 2);
        flush("sum");
        assertThat(results).containsExactly("{'total':2}");
        assertThat(routes.awaitOut(1).getExchanges().get(0).getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class))
                .hasMessageContaining("total");
    }
}
