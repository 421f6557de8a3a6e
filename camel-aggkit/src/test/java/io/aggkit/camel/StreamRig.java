package io.aggkit.camel;

import io.aggkit.internal.camel.stream.StreamEndpoint;
import io.aggkit.internal.event.Event;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.event.NewEvent;
import io.aggkit.testing.MessageDb;
import io.aggkit.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.jspecify.annotations.Nullable;

/** Starts Camel again and again on one event store. */
public final class StreamRig implements AutoCloseable {
    public enum Kind {
        SQLITE,
        POSTGRES,
        MESSAGE_DB
    }

    private final Kind kind;
    private final Path folder;
    private final @Nullable DataSource database;
    private final Map<String, Object> beans = new HashMap<>();
    private CamelContext context = new DefaultCamelContext();

    public interface Definitions {
        void addTo(RouteBuilder routes) throws Exception;
    }

    public StreamRig(Kind kind, Path folder) {
        this.kind = kind;
        this.folder = folder;
        this.database = switch (kind) {
            case SQLITE -> null;
            case POSTGRES -> PostgresServer.shared().newDatabase().dataSource();
            case MESSAGE_DB -> MessageDb.install().dataSource();
        };
    }

    void bind(String name, Object bean) {
        beans.put(name, bean);
    }

    public void start(Definitions definitions) throws Exception {
        context.stop();
        context = new DefaultCamelContext();
        beans.forEach(context.getRegistry()::bind);
        AggkitComponent component = context.getComponent("aggkit", AggkitComponent.class);
        component.setDataDirectory(folder.resolve("store").toString());
        if (kind == Kind.POSTGRES) {
            component.setDataSource(database);
        } else if (database != null) {
            context.getRegistry().bind("events", database);
        }
        context.addRoutes(new RouteBuilder() {
            @Override
            public void configure() throws Exception {
                definitions.addTo(this);
            }
        });
        context.start();
    }

    String uri(String category, String... options) {
        List<String> all = new ArrayList<>(List.of(options));
        if (kind == Kind.MESSAGE_DB) {
            all.add("messageDb=#events");
        }
        return "aggkit:stream:" + category + (all.isEmpty() ? "" : "?" + String.join("&", all));
    }

    private EventStore store() {
        return context.getEndpoint(uri("any"), StreamEndpoint.class).store();
    }

    void write(String stream, String type, @Nullable String data, @Nullable String metadata) {
        store().write(List.of(new NewEvent(UUID.randomUUID(), stream, type, data, metadata, null)), null);
    }

    List<Event> events(String category) {
        return store().read(category, 0, 10_000);
    }

    /** Each event as its stream and its type. */
    List<String> summary(String category) {
        return events(category).stream()
                .map(event -> event.stream() + " " + event.type())
                .toList();
    }

    Exchange send(String uri, @Nullable Object body, Map<String, Object> headers) throws IOException {
        try (ProducerTemplate sender = context.createProducerTemplate()) {
            return sender.send(uri, exchange -> {
                exchange.getMessage().setBody(body);
                exchange.getMessage().getHeaders().putAll(headers);
            });
        }
    }

    void restartRoute(String id) throws Exception {
        context.getRouteController().stopRoute(id);
        context.getRouteController().startRoute(id);
    }

    public MergeStatus status(String merge) {
        return ((MergeConsumer) context.getRoute("merge-" + merge).getConsumer()).status();
    }

    @Override
    public void close() {
        context.stop();
    }
}
