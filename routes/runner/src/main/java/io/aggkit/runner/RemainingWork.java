package io.aggkit.runner;

import io.aggkit.camel.AggkitComponent;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.service.ServiceHelper;

/** Drives the routes of {@code run --once} until their work is done. */
final class RemainingWork {
    /** An exchange that passes between threads is briefly in no count, so calm must last this long. */
    private static final long CALM_MILLIS = 50;

    private final Console console;
    private final Map<String, RouteInput> inputs = new ConcurrentHashMap<>();

    RemainingWork(Console console) {
        this.console = console;
    }

    /** Must be called before the routes are made. */
    void watch(CamelContext context) {
        context.addRoutePolicyFactory(
                (owner, routeId, definition) -> inputs.computeIfAbsent(routeId, id -> new RouteInput()));
    }

    /** Returns when there is nothing left to do, or when the context stops. */
    void finish(CamelContext context) throws InterruptedException {
        boolean more = true;
        while (more && context.isStarted()) {
            // Polling comes second, so that it sees the files that other routes have written.
            awaitCalm(context);
            // A file that failed stays in its folder, and would be polled for ever.
            more = (!console.hasFailed() && pollInputs(context)) || flushOpenGroups(context);
        }
        if (exchanges() == 0 && !console.hasFailed()) {
            console.note("no message was processed: the routes found no new input");
        }
    }

    private boolean pollInputs(CamelContext context) {
        boolean found = false;
        for (Route route : startedRoutes(context)) {
            try {
                found |= inputOf(route).poll(route);
            } catch (UsageException e) {
                console.fail(e);
                // What the poll sent before it failed must still be waited for.
                found = true;
            }
        }
        return found;
    }

    private void awaitCalm(CamelContext context) throws InterruptedException {
        boolean calm = false;
        while (!calm && context.isStarted()) {
            long before = exchanges();
            boolean idle = isIdle(context);
            Thread.sleep(CALM_MILLIS);
            calm = idle && isIdle(context) && exchanges() == before;
        }
    }

    private boolean isIdle(CamelContext context) {
        return context.getInflightRepository().size() == 0
                && startedRoutes(context).stream()
                        .noneMatch(route -> inputOf(route).hasMoreToCome(route))
                && services(context, ShutdownAware.class).allMatch(service -> service.getPendingExchangesSize() == 0);
    }

    /** Flushes one step only, since its groups may belong in the open groups of a later step. */
    private static boolean flushOpenGroups(CamelContext context) {
        return services(context, AggregateProcessor.class)
                        .anyMatch(aggregate -> aggregate.forceCompletionOfAllGroups() > 0)
                || context.getComponentNames().stream()
                        .map(context::hasComponent)
                        .anyMatch(component -> component instanceof AggkitComponent aggkit && aggkit.flushNext());
    }

    private long exchanges() {
        return inputs.values().stream().mapToLong(RouteInput::exchanges).sum();
    }

    private RouteInput inputOf(Route route) {
        return Objects.requireNonNull(inputs.get(route.getRouteId()));
    }

    private static <T> Stream<T> services(CamelContext context, Class<T> type) {
        return startedRoutes(context).stream()
                .flatMap(route -> route.getServices().stream())
                .flatMap(service -> ServiceHelper.getChildServices(service).stream())
                .filter(type::isInstance)
                .map(type::cast);
    }

    private static List<Route> startedRoutes(CamelContext context) {
        return context.getRoutes().stream()
                .filter(route ->
                        ServiceHelper.isStarted(route.getConsumer()) && !ServiceHelper.isSuspended(route.getConsumer()))
                .toList();
    }
}
