package io.aggkit.internal.camel.live;

import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.component.MovableClock;
import io.aggkit.internal.camel.lineage.LineageTracker;
import io.aggkit.internal.camel.step.Step;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.value.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** The live aggregations of a component, and the order in which they are flushed. */
public final class LiveNames {
    private static final int LONGEST_NAME = 100;
    /** An exchange that passes between threads is briefly in no count, so calm must last this long. */
    private static final long CALM_MILLIS = 10;

    private final ComponentServices services;
    private final Map<String, LiveName> names = new ConcurrentSkipListMap<>();

    private LiveNames(ComponentServices services) {
        this.services = services;
        services.context().addLifecycleStrategy(new LifecycleStrategySupport() {
            @Override
            public void onRoutesRemove(Collection<Route> routes) {
                if (!services.context().isStopping()) {
                    withdraw(routes);
                }
            }
        });
    }

    public static LiveNames of(ComponentServices services) {
        return services.part(LiveNames.class, LiveNames::new);
    }

    /** Defines a live aggregation in Java, and gives the URI of its endpoint. */
    public static String declare(CamelContext context, String name, Step step) {
        of(ComponentServices.of(context)).get(name).declareInJava(step);
        return ComponentServices.SCHEME + ":" + step.definition().operation() + ":" + name;
    }

    LiveName get(String name) {
        Names.requirePlain("a live aggregation", name, LONGEST_NAME);
        services.lineage();
        return names.computeIfAbsent(name, key -> new LiveName(key, services));
    }

    /** Null unless the name runs. */
    public @Nullable LiveEngine engineOf(String name) {
        LiveName known = names.get(name);
        return known == null ? null : known.engine();
    }

    /** Lets go of the definitions that only these routes held. */
    void withdraw(Collection<Route> removed) {
        List<Route> remaining = new ArrayList<>(services.context().getRoutes());
        remaining.removeAll(removed);
        Set<OperationEndpoint> kept = endpointsOf(remaining);
        endpointsOf(removed).stream()
                .map(OperationEndpoint::getName)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(name -> get(name).withdrawAllBut(kept));
    }

    boolean isUsedByARoute(String name) {
        return endpointsOf(services.context().getRoutes()).stream()
                .anyMatch(endpoint -> name.equals(endpoint.getName()));
    }

    private static Set<OperationEndpoint> endpointsOf(Collection<Route> routes) {
        return routes.stream()
                .flatMap(LineageTracker::endpointsOf)
                .filter(OperationEndpoint.class::isInstance)
                .map(OperationEndpoint.class::cast)
                .collect(Collectors.toSet());
    }

    public boolean flushNext() {
        Optional<RunningAggregation> next = first(RunningAggregation::hasWork);
        next.ifPresent(RunningAggregation::finishWork);
        return next.isPresent();
    }

    /** Goes from one deadline to the next, so that the groups which one aggregation sends to another come there in time. */
    public void advanceClock(long millis) {
        MovableClock clock = services.movableClock();
        for (long left = millis; ; ) {
            List<RunningAggregation> all = names.values().stream()
                    .map(LiveName::running)
                    .filter(Objects::nonNull)
                    .toList();
            for (boolean hasSent = true; hasSent; ) {
                hasSent = false;
                for (RunningAggregation running : all) {
                    hasSent |= running.fireDue();
                }
            }
            if (left == 0) {
                return;
            }
            long now = clock.millis();
            long next =
                    all.stream().mapToLong(RunningAggregation::nextDue).min().orElse(Long.MAX_VALUE);
            long step = next <= now ? 1 : Math.min(left, next - now);
            clock.advance(step);
            left -= step;
        }
    }

    /** The groups of one aggregation may belong in the open groups of a later one. */
    private Optional<RunningAggregation> first(Predicate<RunningAggregation> wanted) {
        return names.values().stream()
                .map(LiveName::consumed)
                .filter(Objects::nonNull)
                .filter(wanted)
                .min(Comparator.comparingInt(RunningAggregation::depth));
    }

    /** Flushes what is only in memory, each time after the routes have finished what they were doing. */
    void flushForStop() throws InterruptedException {
        if (first(RunningAggregation::isInMemory).isEmpty()) {
            return;
        }
        List<AggregateProcessor> aggregators = services.context().getRoutes().stream()
                .flatMap(route -> route.getServices().stream())
                .flatMap(service -> ServiceHelper.getChildServices(service).stream())
                .filter(AggregateProcessor.class::isInstance)
                .map(AggregateProcessor.class::cast)
                .toList();
        Predicate<RunningAggregation> unflushed = RunningAggregation::needsFlushForStop;
        for (boolean more =
                        !aggregators.isEmpty() || !isIdle() || first(unflushed).isPresent();
                more; ) {
            awaitCalm();
            // Camel's own aggregators may give up their groups now: those before us, and those that we have just fed.
            aggregators.forEach(aggregator -> aggregator.prepareShutdown(false, false));
            awaitCalm();
            Optional<RunningAggregation> next = first(unflushed);
            next.ifPresent(RunningAggregation::flushForStop);
            more = next.isPresent();
        }
    }

    private void awaitCalm() throws InterruptedException {
        for (boolean wasIdle = false; !wasIdle || !isIdle(); Thread.sleep(CALM_MILLIS)) {
            wasIdle = isIdle();
        }
    }

    private boolean isIdle() {
        CamelContext context = services.context();
        return context.getInflightRepository().size() == 0
                && context.getRoutes().stream()
                        .map(Route::getConsumer)
                        .filter(consumer -> !(consumer instanceof LiveConsumer) && ServiceHelper.isStarted(consumer))
                        .noneMatch(consumer ->
                                consumer instanceof ShutdownAware queue && queue.getPendingExchangesSize() > 0);
    }

    public void close() {
        names.values().forEach(LiveName::close);
    }
}
