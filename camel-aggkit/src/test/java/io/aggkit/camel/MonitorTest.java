package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.internal.camel.live.StatusProbe;
import io.aggkit.internal.live.LiveStatus;
import io.aggkit.internal.store.TestStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class MonitorTest {

    private final DefaultCamelContext context = new DefaultCamelContext();
    private TestStore store;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        store = new TestStore(folder.toString());
        context.getComponent("aggkit", AggkitComponent.class).setDataDirectory(folder.toString());
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from("direct:rows")
                        .to("aggkit:group:totals?by=k&select=count(*) as n&messageId=id&completionSize=2&maxAge=1h"));
        RouteBuilder.addRoutes(context, routes -> routes.from("direct:out").stop());
        context.addRoutes(Aggkit.merge("all").from("direct:a").to("direct:out"));
        context.start();
    }

    @AfterEach
    void stop() {
        context.stop();
    }

    @Test
    void aLiveNameShowsItsFiguresUntilItStops() {
        send(1, "a");
        send(1, "a");
        send(2, "a");
        send(3, "b");
        assertThat(health("aggkit-live:totals").getDetails())
                .containsAllEntriesOf(Map.of("rowsIn", 3L, "duplicates", 1L, "openGroups", 1L, "waitingGroups", 1L));
        HealthCheckRegistry registry = HealthCheckRegistry.get(context);
        context.getComponent("aggkit").stop();
        assertThat(registry.getCheck("aggkit-live:totals")).isEmpty();
    }

    @Test
    void aMergeShowsItsFigures() {
        context.createProducerTemplate().sendBodyAndHeader("direct:a", "one", AggkitHeaders.MESSAGE_ID, "1");
        assertThat(health("aggkit-merge:all").getDetails()).containsEntry("copied", 1L);
        assertThat(health("aggkit-merge:all").getState()).isEqualTo(HealthCheck.State.UP);
    }

    @Test
    void aStoreThatFailsIsDownUntilItIsBack() {
        store.refuseWrites();
        assertThatThrownBy(() -> send(1, "a")).hasStackTraceContaining("Cannot use");
        assertThat(health("aggkit-live:totals").getState()).isEqualTo(HealthCheck.State.DOWN);
        store.allowWrites();
        await().until(() -> health("aggkit-live:totals").getState() == HealthCheck.State.UP);
    }

    @Test
    void anEngineThatHangsIsAskedOnceAndHoldsUpNoReader() {
        var late = new CompletableFuture<LiveStatus>();
        var questions = new AtomicInteger();
        var probe = new StatusProbe(
                () -> {
                    questions.incrementAndGet();
                    return late.join();
                },
                Duration.ofMillis(50));
        assertThat(probe.read().fault()).contains("does not answer");
        assertThat(probe.read().fault()).contains("does not answer");
        await().until(() -> questions.get() == 1);
        late.complete(new LiveStatus(7, 0, 0, 0, 0, 0, 0, 0, null, List.of(), null));
        await().until(() -> probe.read().rowsIn() == 7);
    }

    private void send(int id, String key) {
        context.createProducerTemplate().sendBody("direct:rows", Map.of("id", id, "k", key));
    }

    private HealthCheck.Result health(String id) {
        return HealthCheckRegistry.get(context).getCheck(id).orElseThrow().call();
    }
}
