package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

final class TemporaryStoreTest {
    private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");

    @RegisterExtension
    final Routes routes = new Routes();

    @TempDir
    Path folder;

    private final List<Object> sent = new CopyOnWriteArrayList<>();
    private AggkitComponent aggkit;

    @BeforeEach
    void configure() {
        aggkit = routes.context().getComponent("aggkit", AggkitComponent.class);
        aggkit.setTemporary(true);
        aggkit.setTempDirectory(folder.toString());
        aggkit.setDataDirectory(folder.resolve("data").toString());
        aggkit.setDataSource(new DriverManagerDataSource());
        aggkit.setClock(Clock.fixed(NOON, ZoneOffset.UTC));
    }

    private void start(String options) throws Exception {
        routes.start(route -> {
            route.from("direct:in").to("aggkit:group:totals?by=k&select=count(*) as n&" + options);
            route.from("aggkit:group:totals").process(this::keep);
        });
    }

    private void keep(Exchange group) {
        sent.add(group.getMessage().getBody(Map.class).get("n"));
    }

    private void send(Instant time) {
        assertThat(routes.send(Map.of("k", "a", "at", time.toString())).getException())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "maxAge=1h",
                "completionTimeout=1h",
                "maxAge=1h&store=memory",
                "maxAge=1h&engine=kafka",
                "emit=1h"
            })
    void aDeadlineFiresAtItsTimeAndNothingStays(String options) throws Exception {
        start(options);
        send(NOON);
        send(NOON);

        aggkit.advanceClock(Duration.ofHours(1).minusMillis(1));
        assertThat(sent).isEmpty();
        aggkit.advanceClock(Duration.ofMillis(1));
        assertThat(sent).containsExactly(2L);

        routes.context().stop();
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"window=5m", "sessionGap=5m"})
    void aWindowClosesOnAQuietInput(String windows) throws Exception {
        start("eventTime=at&grace=30s&" + windows);
        send(NOON);

        aggkit.advanceClock(Duration.ofMinutes(5));
        assertThat(sent).isEmpty();
        aggkit.advanceClock(Duration.ofMinutes(2));
        assertThat(sent).containsExactly(1L);
    }

    @Test
    void aYearsWindowClosesAtItsEnd() throws Exception {
        start("eventTime=at&grace=0s&window=365d");
        send(NOON);

        aggkit.advanceClock(Duration.ofDays(366));

        assertThat(sent).containsExactly(1L);
    }

    @Test
    void oneMoveGoesThroughTheDeadlinesOfAChain() throws Exception {
        routes.start(route -> {
            route.from("direct:in").to("aggkit:group:second?by=k&select=count(*) as n&maxAge=1m");
            route.from("aggkit:group:second").to("aggkit:group:first?select=sum(n) as n&maxAge=5m");
            route.from("aggkit:group:first").process(this::keep);
        });
        send(NOON);

        aggkit.advanceClock(Duration.ofMinutes(6));

        assertThat(sent).containsExactly(1L);
    }

    @Test
    void anIdentityIsForgottenInTime() throws Exception {
        start("messageId=k&completionSize=1&maxAge=1m");
        send(NOON);
        aggkit.advanceClock(Duration.ofDays(6));
        send(NOON);
        aggkit.advanceClock(Duration.ofDays(359));
        assertThat(sent).hasSize(1);

        send(NOON);
        aggkit.advanceClock(Duration.ZERO);
        assertThat(sent).hasSize(2);
    }

    @Test
    void theClockOfARealStoreDoesNotMove() {
        aggkit.setTemporary(false);

        assertThatThrownBy(() -> aggkit.advanceClock(Duration.ofHours(1))).hasMessageContaining("temporary=true");
    }
}
