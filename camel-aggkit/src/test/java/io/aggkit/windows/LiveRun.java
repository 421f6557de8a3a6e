package io.aggkit.windows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.camel.AggkitHeaders;
import io.aggkit.camel.Routes;
import io.aggkit.faults.Application;
import io.aggkit.faults.SetClock;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.TestStore;
import io.aggkit.testing.KafkaBroker;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;

/** Contexts that follow each other on one store, with a tiny cache and a clock that the test moves. */
public final class LiveRun implements AutoCloseable {
    static final Map<String, Object> QUICK_FAILOVER =
            Map.of("session.timeout.ms", 3000, "heartbeat.interval.ms", 200, "transaction.timeout.ms", 5000);

    public final SetClock clock = new SetClock();
    public final List<Message> out = new CopyOnWriteArrayList<>();

    /** The reason of each, and its column {@code v}. */
    public final List<String> rejected = new CopyOnWriteArrayList<>();

    private final TestStore store;
    private Application application;
    private ProducerTemplate sender;
    private String name;

    public LiveRun(TestStore store) {
        this.store = store;
    }

    /** A row of 1 May 2024. */
    static Map<String, Object> at(String key, String time, Object value) {
        return Routes.row("k", key, "at", "2024-05-01T" + time + "Z", "v", value);
    }

    public LiveRun start(String uri) throws Exception {
        return start(uri, routes -> routes.from("direct:in").to(uri));
    }

    public LiveRun start(String uri, LambdaRouteBuilder inputs) throws Exception {
        String endpoint = uri.split("\\?", -1)[0];
        name = endpoint.split(":", -1)[2];
        return start(uri.contains("engine=kafka"), routes -> {
            inputs.accept(routes);
            routes.from(endpoint).process(group -> out.add(group.copy().getMessage()));
            routes.from("aggkit:rejected:" + name)
                    .process(row -> rejected.add(row.getMessage().getHeader(AggkitHeaders.REASON) + " "
                            + (row.getMessage().getBody() instanceof Map<?, ?> cells
                                    ? cells.get("v")
                                    : row.getMessage().getBody(String.class))));
        });
    }

    public LiveRun start(LambdaRouteBuilder routes) throws Exception {
        return start(false, routes);
    }

    private LiveRun start(boolean onKafka, LambdaRouteBuilder routes) throws Exception {
        close();
        application = new Application(store);
        application.component.setClock(clock);
        ComponentServices.of(application.component).part(StateCache.class, services -> new StateCache(64 << 10));
        if (onKafka) {
            application.component.setBrokers(KafkaBroker.shared().bootstrapServers());
            application.component.setPartitions(3);
            application.component.setKafkaProperties(QUICK_FAILOVER);
        }
        sender = application.start(routes).camel.createProducerTemplate();
        return this;
    }

    public CamelContext camel() {
        return application.camel;
    }

    public ProducerTemplate sender() {
        return sender;
    }

    public void send(Object body) {
        sender.sendBody("direct:in", body);
    }

    public void sendAll(Object... bodies) {
        Stream.of(bodies).forEach(this::send);
    }

    public void flush() {
        sender.sendBody("aggkit:flush:" + name, "");
    }

    public void flush(String key) {
        sender.sendBody("aggkit:flush:" + name + "?key=" + key, "");
    }

    /** @param key empty for all */
    @SuppressWarnings("unchecked")
    public List<Object> get(String key) {
        return (List<Object>) sender.requestBody("aggkit:get:" + name + (key.isEmpty() ? "" : "?key=" + key), "");
    }

    /** Moves the clock, and returns when what that closes has closed. */
    public void pass(Duration time) {
        clock.advance(time);
        get("").isEmpty();
    }

    /** The column {@code v} of the open groups. */
    public List<String> open() {
        return get("").stream()
                .map(row -> String.valueOf(((Map<?, ?>) row).get("v")))
                .toList();
    }

    /** The bodies of the groups that have closed, each once however often it was delivered. */
    public List<Object> closed() {
        Map<Object, Object> byId = new LinkedHashMap<>();
        out.stream()
                .filter(group -> group.getHeader(AggkitHeaders.CLOSED_BY) != null)
                .forEach(group -> byId.putIfAbsent(group.getHeader(AggkitHeaders.MESSAGE_ID), group.getBody()));
        return List.copyOf(byId.values());
    }

    public List<Object> bodies(String closedBy) {
        return out.stream()
                .filter(group -> closedBy.equals(group.getHeader(AggkitHeaders.CLOSED_BY)))
                .map(Message::getBody)
                .toList();
    }

    /** Of each message, its column {@code v} and why it was sent. */
    public List<String> sent() {
        return out.stream()
                .map(group -> (group.getBody() instanceof Map<?, ?> row ? row.get("v") : group.getBody()) + " "
                        + group.getHeader(AggkitHeaders.CLOSED_BY, "open"))
                .toList();
    }

    public void awaitSent(String... expected) {
        await().atMost(Duration.ofSeconds(40))
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(sent()).containsExactly(expected));
    }

    public void awaitRejected(String... expected) {
        await().atMost(Duration.ofSeconds(40))
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(rejected).containsExactly(expected));
    }

    @Override
    public void close() {
        if (application != null) {
            application.close();
        }
    }
}
