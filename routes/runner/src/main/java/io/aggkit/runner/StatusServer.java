package io.aggkit.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.aggkit.internal.exec.Daemons;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.Values;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;
import org.jspecify.annotations.Nullable;

/** Serves health and metrics. Of a check it shows only the state, since its message may quote a row. */
final class StatusServer implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("(?:(.+):)?(\\d{1,5})");
    private static final int HIGHEST_PORT = 65_535;

    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("aggkit-http"));
    private final HttpServer server;
    private volatile @Nullable CamelContext context;

    /** @param address a port on loopback, or a host and a port */
    StatusServer(String address) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > HIGHEST_PORT) {
            throw new UsageException("--http takes PORT or HOST:PORT, not " + Values.quote(address));
        }
        try {
            InetAddress host =
                    parts.group(1) == null ? InetAddress.getLoopbackAddress() : InetAddress.getByName(parts.group(1));
            server = HttpServer.create(new InetSocketAddress(host, Integer.parseInt(parts.group(2))), 0);
        } catch (IOException e) {
            throw new UsageException("cannot listen on " + address + ": " + e.getMessage());
        }
        new JvmMemoryMetrics().bindTo(meters);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    InetSocketAddress address() {
        return server.getAddress();
    }

    /** Call it before the routes are made. */
    void watch(CamelContext camel) {
        camel.getRegistry().bind("meterRegistry", meters);
        context = camel;
    }

    private void answer(HttpExchange request) throws IOException {
        try (request) {
            switch (request.getRequestURI().getPath()) {
                case "/metrics" ->
                    reply(request, HttpURLConnection.HTTP_OK, "text/plain; version=0.0.4", meters.scrape());
                case "/health", "/health/ready" -> replyHealth(request, true);
                case "/health/live" -> replyHealth(request, false);
                default -> reply(request, HttpURLConnection.HTTP_NOT_FOUND, "text/plain", "Try /health or /metrics\n");
            }
        }
    }

    /** A process that is still starting is alive, and not ready. */
    private void replyHealth(HttpExchange request, boolean readiness) throws IOException {
        CamelContext camel = context;
        boolean isStarted = camel != null && camel.isStarted();
        Map<String, HealthCheck.State> checks = new TreeMap<>();
        if (camel != null && isStarted) {
            (readiness
                            ? HealthCheckHelper.invokeReadiness(camel, "full")
                            : HealthCheckHelper.invokeLiveness(camel, "full"))
                    .forEach(result -> checks.put(result.getCheck().getId(), result.getState()));
        }
        boolean isUp = (isStarted || !readiness) && !checks.containsValue(HealthCheck.State.DOWN);
        reply(
                request,
                isUp ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE,
                "application/json",
                "{\"status\":\"" + (isUp ? "UP" : "DOWN") + "\",\"checks\":" + Json.write(checks) + "}\n");
    }

    private static void reply(HttpExchange request, int status, String type, String text) throws IOException {
        byte[] body = request.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
        request.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
        request.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        request.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
        meters.close();
    }
}
