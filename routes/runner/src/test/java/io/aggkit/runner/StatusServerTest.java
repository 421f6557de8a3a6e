package io.aggkit.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.camel.AggkitComponent;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.health.HealthCheckResultBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.impl.health.AbstractHealthCheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
final class StatusServerTest {
    private static String get(StatusServer server, String path) throws Exception {
        HttpResponse<String> reply = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(
                                        "http://127.0.0.1:" + server.address().getPort() + path))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        return reply.statusCode() + " " + reply.body();
    }

    @Test
    void itShowsStatesAndFiguresButNoRows() throws Exception {
        try (var server = new StatusServer("0");
                var context = new DefaultCamelContext()) {
            server.watch(context);
            assertThat(get(server, "/health/ready")).startsWith("503");
            assertThat(get(server, "/health/live")).startsWith("200");
            context.getComponent("aggkit", AggkitComponent.class).setTemporary(true);
            RouteBuilder.addRoutes(
                    context,
                    routes -> routes.from("direct:rows").to("aggkit:group:totals?by=k&select=count(*)&maxAge=1h"));
            context.start();
            context.createProducerTemplate().sendBody("direct:rows", Map.of("k", "private"));

            assertThat(get(server, "/metrics"))
                    .containsPattern("aggkit_live_rows_in_total\\{.*name=\"totals\".*} 1.0")
                    .contains("aggkit_live_commit_seconds_sum", "jvm_memory_used_bytes")
                    .doesNotContain("private");
            assertThat(get(server, "/health"))
                    .startsWith("200 {\"status\":\"UP\"")
                    .contains("\"aggkit-live:totals\":\"UP\"");
            assertThat(get(server, "/other")).startsWith("404");

            HealthCheckRegistry.get(context).register(new AbstractHealthCheck("own") {
                @Override
                protected void doCall(HealthCheckResultBuilder result, Map<String, Object> options) {
                    result.down().message("private").detail("row", "private");
                }
            });
            assertThat(get(server, "/health"))
                    .startsWith("503")
                    .contains("\"own\":\"DOWN\"")
                    .doesNotContain("private");
        }
    }

    @Test
    void aPortAloneIsOnLoopbackAndCannotBeTakenTwice() {
        try (var server = new StatusServer("0")) {
            assertThat(server.address().getAddress().isLoopbackAddress()).isTrue();
            assertThatThrownBy(() ->
                            new StatusServer(String.valueOf(server.address().getPort())))
                    .hasMessageContaining("cannot listen");
        }
        assertThatThrownBy(() -> new StatusServer("70000")).hasMessageContaining("HOST:PORT");
    }

    @Test
    void theRunnerSaysWhereItListens(@TempDir Path folder) throws IOException {
        Path routes = Files.writeString(
                folder.resolve("routes.yaml"), "- from: {uri: 'timer:tick?delay=0', steps: [log: tick]}");

        assertThat(Outcome.of("run", "--once", "--http", "0", routes.toString())
                        .succeeded()
                        .err())
                .containsPattern("health and metrics are on 127.0.0.1:\\d+");
    }
}
