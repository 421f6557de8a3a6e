package io.aggkit.camel;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Channel;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Ordered;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.Service;
import org.apache.camel.processor.MulticastProcessor;
import org.apache.camel.processor.PollEnricher;
import org.apache.camel.processor.Splitter;
import org.apache.camel.spi.CamelInternalProcessorAdvice;
import org.apache.camel.spi.InternalProcessor;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * Makes every route lay a {@link Trail}. What an exchange holds when it is sent does not tell its way: an inner split
 * overwrites the index of an outer one, and headers outlive the message that they describe.
 */
final class TrailMarkers extends LifecycleStrategySupport {
    private TrailMarkers() {}

    static synchronized void install(CamelContext context) {
        if (context.getLifecycleStrategies().stream().noneMatch(TrailMarkers.class::isInstance)) {
            context.addLifecycleStrategy(new TrailMarkers());
            context.getRoutes().forEach(TrailMarkers::mark);
        }
    }

    @Override
    public void onServiceAdd(CamelContext context, Service service, @Nullable Route route) {
        if (route != null && service.equals(route.getProcessor())) {
            mark(route);
        }
    }

    private static void mark(Route route) {
        if (route.getProcessor() instanceof InternalProcessor entry && entry.getAdvice(RouteEntry.class) == null) {
            entry.addAdvice(new RouteEntry(route.getEndpoint().getEndpointBaseUri()));
        }
        for (Service service : route.getServices()) {
            ServiceHelper.getChildServices(service, true).forEach(TrailMarkers::markStep);
        }
    }

    private static void markStep(Service service) {
        if (!(service instanceof Channel channel && service instanceof InternalProcessor step)) {
            return;
        }
        if (channel.getNextProcessor() instanceof MulticastProcessor host && step.getAdvice(FanOut.class) == null) {
            boolean splits = host instanceof Splitter;
            step.addAdvice(new FanOut(host, splits && !host.isParallelProcessing()));
            for (Processor branch : host.getProcessors()) {
                if (StrategyHosts.steps(branch).get(0) instanceof InternalProcessor first) {
                    first.addAdvice(new RowStart(host, splits));
                }
            }
        } else if (channel.getNextProcessor() instanceof PollEnricher && step.getAdvice(Polled.class) == null) {
            step.addAdvice(new Polled());
        }
    }

    /** Markers keep no state in Camel's hands, since they may be added to a step that exchanges are passing. */
    private interface Marker extends CamelInternalProcessorAdvice<Object> {
        default void enter(Exchange exchange) {}

        default void leave(Exchange exchange) {}

        @Override
        default @Nullable Object before(Exchange exchange) {
            enter(exchange);
            return null;
        }

        @Override
        default void after(Exchange exchange, @Nullable Object state) {
            leave(exchange);
        }

        @Override
        default boolean hasState() {
            return false;
        }
    }

    private record RouteEntry(String routeUri) implements Marker {
        @Override
        public void enter(Exchange exchange) {
            Trail.enterRoute(exchange, routeUri);
        }
    }

    /** The same input may poll another message when it comes again. */
    private record Polled() implements Marker {
        @Override
        public void leave(Exchange exchange) {
            Trail.mix(exchange);
        }
    }

    private static final class FanOut implements Marker {
        private final MulticastProcessor host;
        private final boolean shares;
        /** Not on the exchange, whose properties a strategy can replace. */
        private final Map<Exchange, Begun> underWay = new ConcurrentHashMap<>();

        private record Begun(Trail trail, @Nullable Object messageId) {}

        FanOut(MulticastProcessor host, boolean shares) {
            this.host = host;
            this.shares = shares;
        }

        @Override
        public void enter(Exchange input) {
            Object messageId = input.getMessage().getHeader(AggkitHeaders.MESSAGE_ID);
            underWay.put(input, new Begun(Trail.beginFanOut(input, host, shares), messageId));
        }

        @Override
        public void leave(Exchange input) {
            Begun begun = underWay.remove(input);
            if (begun != null) {
                Trail.endFanOut(input, host, begun.trail);
                if (begun.messageId != null && host instanceof Splitter) {
                    input.getMessage().setHeader(AggkitHeaders.MESSAGE_ID, begun.messageId);
                }
            }
        }
    }

    private record RowStart(MulticastProcessor host, boolean splits) implements Marker, Ordered {
        @Override
        public void enter(Exchange row) {
            int index = Objects.requireNonNull(row.getProperty(
                    splits ? ExchangePropertyKey.SPLIT_INDEX : ExchangePropertyKey.MULTICAST_INDEX, Integer.class));
            Trail.beginRow(row, host, index);
            // The header crosses Kafka and HTTP, where the trail ends, so there it must tell the rows apart by itself.
            if (splits && row.getMessage().getHeader(AggkitHeaders.MESSAGE_ID) instanceof String id && !id.isBlank()) {
                row.getMessage().setHeader(AggkitHeaders.MESSAGE_ID, id + "/" + index);
            }
        }

        /** The row's first step may be a split of its own. */
        @Override
        public int getOrder() {
            return Ordered.HIGHEST;
        }
    }
}
