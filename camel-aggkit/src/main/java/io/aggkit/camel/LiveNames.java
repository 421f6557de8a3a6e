package io.aggkit.camel;

import io.aggkit.identity.FileReceiver;
import io.aggkit.lineage.Lineage;
import io.aggkit.live.LiveEngine;
import io.aggkit.live.LocalEngine;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Values;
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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/** The live aggregations of a component, and the order in which they are flushed. */
final class LiveNames {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
    /** An exchange that passes between threads is briefly in no count, so calm must last this long. */
    private static final long CALM_MILLIS = 10;

    private static final int LOOKS_FOR_CALM = 100;

    private final AggkitComponent component;
    private final Map<String, LiveName> names = new ConcurrentSkipListMap<>();

    LiveNames(AggkitComponent component) {
        this.component = component;
    }

    static void requireName(String owner, String name) {
        if (!NAME.matcher(name).matches()) {
            throw new AggkitException("The name of " + owner + " is up to 100 letters, digits, dots, hyphens and"
                    + " underscores, not " + Values.quote(name));
        }
    }

    LiveName get(String name) {
        requireName("a live aggregation", name);
        component.lineage();
        return names.computeIfAbsent(name, key -> new LiveName(key, component));
    }

    /** Null unless the name runs. */
    @Nullable
    LiveEngine engineOf(String name) {
        LiveName known = names.get(name);
        return known == null ? null : known.engine();
    }

    List<FileReceiver> localEngines() {
        return names.values().stream()
                .map(LiveName::engine)
                .filter(LocalEngine.class::isInstance)
                .map(FileReceiver.class::cast)
                .toList();
    }

    /** Lets go of the definitions that only these routes held. */
    void withdraw(Collection<Route> removed) {
        List<Route> remaining = new ArrayList<>(component.getCamelContext().getRoutes());
        remaining.removeAll(removed);
        Set<AggkitEndpoint> kept = endpointsOf(remaining);
        endpointsOf(removed).stream()
                .map(AggkitEndpoint::getName)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(name -> get(name).withdrawAllBut(kept));
    }

    boolean isUsedByARoute(String name) {
        return endpointsOf(component.getCamelContext().getRoutes()).stream()
                .anyMatch(endpoint -> name.equals(endpoint.getName()));
    }

    private static Set<AggkitEndpoint> endpointsOf(Collection<Route> routes) {
        return routes.stream()
                .flatMap(Lineage::endpointsOf)
                .filter(AggkitEndpoint.class::isInstance)
                .map(AggkitEndpoint.class::cast)
                .collect(Collectors.toSet());
    }

    boolean flushNext() {
        Optional<RunningAggregation> next = first(RunningAggregation::hasWork);
        next.ifPresent(RunningAggregation::finishWork);
        return next.isPresent();
    }

    /** The groups of one aggregation may belong in the open groups of a later one. */
    private Optional<RunningAggregation> first(Predicate<RunningAggregation> wanted) {
        return names.values().stream()
                .map(LiveName::consumed)
                .filter(Objects::nonNull)
                .filter(wanted)
                .min(Comparator.comparingInt(RunningAggregation::depth));
    }

    /**
     * Flushes what is only in memory, each time after the routes have finished what they were doing.
     *
     * @return false if they are still busy
     */
    boolean flushForStop() throws InterruptedException {
        Optional<RunningAggregation> next = first(RunningAggregation::needsFlushForStop);
        if (next.isEmpty()) {
            return isIdle();
        }
        while (awaitCalm()) {
            next = first(RunningAggregation::needsFlushForStop);
            if (next.isEmpty()) {
                return true;
            }
            next.get().flushForStop();
        }
        return false;
    }

    private boolean awaitCalm() throws InterruptedException {
        for (int look = 0; look < LOOKS_FOR_CALM; look++) {
            boolean idle = isIdle();
            Thread.sleep(CALM_MILLIS);
            if (idle && isIdle()) {
                return true;
            }
        }
        return false;
    }

    private boolean isIdle() {
        CamelContext context = component.getCamelContext();
        return context.getInflightRepository().size() == 0
                && context.getRoutes().stream()
                        .map(Route::getConsumer)
                        .filter(consumer -> !(consumer instanceof LiveConsumer) && ServiceHelper.isStarted(consumer))
                        .noneMatch(consumer ->
                                consumer instanceof ShutdownAware queue && queue.getPendingExchangesSize() > 0);
    }

    void close() {
        names.values().forEach(LiveName::close);
    }
}
