package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/** An ordinary Camel route in a context of its own, and its last answer. */
final class Route implements AutoCloseable {
    private static final String INPUT = "direct:input";

    private final CamelContext camel = new DefaultCamelContext();
    private final ProducerTemplate template;
    private final Endpoint input;
    private @Nullable Object answer;

    Route(Consumer<RouteDefinition> steps) throws Exception {
        this(Map.of(), steps);
    }

    Route(Map<String, Object> beans, Consumer<RouteDefinition> steps) throws Exception {
        beans.forEach(camel.getRegistry()::bind);
        camel.setStreamCaching(false);
        RouteBuilder.addRoutes(camel, routes -> steps.accept(routes.from(INPUT)));
        camel.start();
        template = camel.createProducerTemplate();
        input = camel.getEndpoint(INPUT);
    }

    static Route aggkit(String step) throws Exception {
        return new Route(route -> route.to("aggkit:" + step));
    }

    /** Adds an endpoint that takes messages, and does nothing with them. */
    Route discarding(String uri) throws Exception {
        RouteBuilder.addRoutes(camel, routes -> routes.from(uri).process(ignored -> {}));
        return this;
    }

    Object send(Object body) {
        // The last answer may be large.
        answer = null;
        answer = template.requestBody(input, body);
        return answer();
    }

    Timing time(Object body, int rows) throws Exception {
        return Timing.of(rows, () -> send(body));
    }

    static long readAll(Iterator<?> rows) {
        long[] cells = {0};
        rows.forEachRemaining(row -> ((Map<?, ?>) row).forEach((name, cell) -> cells[0] += cell == null ? 0 : 1));
        return cells[0];
    }

    /** One that reads the result of a step as it comes, and answers with the number of its cells. */
    static Route reading(String step) throws Exception {
        return new Route(route -> route.to("aggkit:" + step + "&outputType=StreamList")
                .process(exchange -> exchange.getMessage()
                        .setBody(readAll(exchange.getMessage().getMandatoryBody(Iterator.class)))));
    }

    /** Gives the JIT compiler a small input to work on. */
    void warmUp(Object body) {
        for (int i = 0; i < 3; i++) {
            send(body);
        }
    }

    Object answer() {
        return requireNonNull(answer);
    }

    List<?> rows() {
        return (List<?>) answer();
    }

    @Override
    public void close() {
        camel.stop();
    }
}
