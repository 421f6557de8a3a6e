package io.aggkit.camel;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A CamelContext with default settings for one test. Its input is {@code direct:in}. */
public final class Routes implements AfterEachCallback {
    private final CamelContext context = new DefaultCamelContext();
    private ProducerTemplate template;

    public CamelContext context() {
        return context;
    }

    public void start(LambdaRouteBuilder routes) throws Exception {
        RouteBuilder.addRoutes(context, routes);
        start();
    }

    public void startYaml(String yaml) throws Exception {
        PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromString("routes.yaml", yaml));
        start();
    }

    public void start() {
        context.start();
        template = context.createProducerTemplate();
    }

    public Exchange send(String uri, Object body, Map<String, Object> headers) {
        return template.send(uri, exchange -> {
            exchange.getMessage().setBody(body);
            exchange.getMessage().getHeaders().putAll(headers);
        });
    }

    public Exchange send(Object body) {
        return send("direct:in", body, Map.of());
    }

    /** The reply as JSON with single quotes, which shows order and types. */
    public String ask(Object body) throws Exception {
        return json(send(body));
    }

    public String ask(String uri, Object body) throws Exception {
        return json(send(uri, body, Map.of()));
    }

    /** Waits for so many messages at {@code mock:out}. */
    public MockEndpoint awaitOut(int count) throws InterruptedException {
        MockEndpoint out = context.getEndpoint("mock:out", MockEndpoint.class);
        out.expectedMessageCount(count);
        out.assertIsSatisfied();
        return out;
    }

    public String awaitOnlyResult() throws Exception {
        return json(awaitOut(1).getExchanges().get(0));
    }

    public static String json(Exchange exchange) throws Exception {
        if (exchange.getException() != null) {
            throw exchange.getException();
        }
        return json(exchange.getMessage().getBody());
    }

    public static String json(Object value) throws Exception {
        return new ObjectMapper().writeValueAsString(value).replace('"', '\'');
    }

    public static Map<String, Object> row(Object... namesAndValues) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int at = 0; at < namesAndValues.length; at += 2) {
            row.put((String) namesAndValues[at], namesAndValues[at + 1]);
        }
        return row;
    }

    @Override
    public void afterEach(ExtensionContext test) {
        context.stop();
    }
}
