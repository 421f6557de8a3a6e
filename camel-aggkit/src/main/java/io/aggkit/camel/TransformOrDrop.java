package io.aggkit.camel;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.component.ContextService;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.support.CamelContextHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * Changes a message, or drops it by stopping its route. What a transform throws goes to the route's error handler.
 *
 * <p>A transform drops by giving null or false. True or the message itself keeps the message as the transform left it,
 * and any other result is the new body.
 */
public final class TransformOrDrop extends ContextService implements Processor {
    private static final String BEAN = "bean:";

    private @Nullable Object transform;

    private @Nullable ProducerTemplate sender;
    private volatile @Nullable Transform resolved;

    @FunctionalInterface
    public interface Transform {
        /** @param source a stream's category, else the URI without its options */
        @Nullable
        Object apply(Message message, String source) throws Exception;
    }

    /** For YAML and properties, which then set {@code transform}. */
    public TransformOrDrop() {}

    public TransformOrDrop(Transform transform) {
        this.transform = transform;
    }

    /** @param transform the name of a bean, or the URI of an endpoint, which drops by {@code stop} */
    public TransformOrDrop(String transform) {
        this.transform = transform;
    }

    /** @param transform a bean, the name of one, or the URI of an endpoint */
    public void setTransform(Object transform) {
        this.transform = transform;
    }

    @Override
    protected void doStart() {
        CamelContext camel = Objects.requireNonNull(getCamelContext(), "TransformOrDrop has no CamelContext");
        if (transform == null) {
            throw new AggkitException("TransformOrDrop needs a transform: a bean or an endpoint");
        }
        resolved = transform instanceof String text ? named(text, camel) : ofBean(transform, camel);
    }

    private Transform named(String text, CamelContext camel) {
        if (!text.contains(":")) {
            return ofBean(CamelContextHelper.mandatoryLookup(camel, text), camel);
        }
        if (text.startsWith(BEAN)) {
            return ofMethod(sendTo(camel.getEndpoint(text), camel), true);
        }
        return ofProcessor(sendTo(camel.getEndpoint(text), camel));
    }

    private Transform ofBean(Object bean, CamelContext camel) {
        if (bean instanceof Transform own) {
            return own;
        }
        if (bean instanceof Processor processor) {
            CamelContextAware.trySetCamelContext(processor, camel);
            ServiceHelper.startService(processor);
            return ofProcessor(processor);
        }
        String name = "aggkit-transform-" + camel.getUuidGenerator().generateUuid();
        camel.getRegistry().bind(name, bean);
        boolean givesResults = Arrays.stream(bean.getClass().getDeclaredMethods())
                .anyMatch(method -> Modifier.isPublic(method.getModifiers()) && method.getReturnType() != void.class);
        return ofMethod(sendTo(camel.getEndpoint(BEAN + name), camel), givesResults);
    }

    private Processor sendTo(Endpoint endpoint, CamelContext camel) {
        ProducerTemplate template = camel.createProducerTemplate();
        sender = template;
        return exchange -> template.send(endpoint, exchange);
    }

    private static Transform ofProcessor(Processor processor) {
        return (message, source) -> {
            processor.process(Objects.requireNonNull(message.getExchange()));
            return true;
        };
    }

    /** Camel's bean binding leaves a method's result as the body. */
    private static Transform ofMethod(Processor call, boolean givesResults) {
        return (message, source) -> {
            Exchange exchange = Objects.requireNonNull(message.getExchange());
            Object body = message.getBody();
            call.process(exchange);
            Object result = exchange.getMessage().getBody();
            exchange.getMessage().setBody(body);
            if (result == null && !givesResults) {
                return true;
            }
            return result;
        };
    }

    @Override
    public void process(Exchange exchange) throws Exception {
        Message message = exchange.getMessage();
        String source = message.getHeader(AggkitHeaders.SOURCE, String.class);
        if (source == null) {
            source = exchange.getFromEndpoint() == null ? "" : StreamEndpoint.nameOf(exchange.getFromEndpoint());
            message.setHeader(AggkitHeaders.SOURCE, source);
        }
        Object result = Objects.requireNonNull(resolved, "TransformOrDrop is not started")
                .apply(message, source);
        if (exchange.isFailed()) {
            return;
        }
        if (result == null || result.equals(false)) {
            exchange.setRouteStop(true);
        } else if (result instanceof Message changed) {
            exchange.getMessage().copyFrom(changed);
        } else if (!result.equals(true) && !(result instanceof Exchange)) {
            exchange.getMessage().setBody(result);
        }
    }

    @Override
    protected void doStop() {
        ServiceHelper.stopService(sender);
    }
}
