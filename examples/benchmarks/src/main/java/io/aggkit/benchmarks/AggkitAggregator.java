package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import io.aggkit.camel.AggkitComponent;
import io.aggkit.testing.PostgresDatabase;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ProcessorDefinition;

/** A live {@code group}. */
final class AggkitAggregator implements Aggregator {
    static final String SUM = "select=sum(amount) as total";

    private final String options;
    private final Consumer<AggkitComponent> store;
    private final Map<String, Long> totals = new ConcurrentHashMap<>();
    private final String name;

    /** @param options have to select a {@code total} */
    AggkitAggregator(String name, String options, Consumer<AggkitComponent> store) {
        this.name = name;
        this.options = options;
        this.store = store;
    }

    /** @param store a JDBC URL or a folder */
    static void useStore(String store, AggkitComponent component) {
        if (store.startsWith("jdbc:")) {
            component.setDataSource(PostgresDatabase.dataSource(store));
        } else {
            component.setDataDirectory(store);
        }
    }

    static AggkitAggregator onSqlite(String options, Path folder) {
        return new AggkitAggregator("sales", options, component -> component.setDataDirectory(folder.toString()));
    }

    @Override
    public void install(RouteBuilder routes, ProcessorDefinition<?> input) {
        store.accept(requireNonNull(routes.getContext().getComponent("aggkit", AggkitComponent.class)));
        input.to("aggkit:group:" + name + "?by=shop&completionManual=true&" + options);
        routes.from("aggkit:group:" + name).process(exchange -> {
            Map<?, ?> row = (Map<?, ?>) requireNonNull(exchange.getIn().getBody());
            long total = ((Number) requireNonNull(row.get("total"))).longValue();
            totals.merge(String.valueOf(row.get("shop")), total, Long::sum);
        });
    }

    @Override
    public Map<String, Long> drain(CamelContext camel) throws Exception {
        try (var template = camel.createProducerTemplate()) {
            template.sendBody("aggkit:flush:" + name, "");
        }
        Map<String, Long> delivered = Map.copyOf(totals);
        totals.clear();
        return delivered;
    }
}
