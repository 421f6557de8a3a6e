package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.identity.FileReceiver;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.Service;
import org.apache.camel.processor.SendProcessor;
import org.apache.camel.spi.LifecycleStrategy;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes the routes of a context lay {@link Lineage}s. What an exchange holds when it is sent does not tell its way: an inner
 * split overwrites the index of an outer one, and headers outlive the message that they describe.
 */
public final class LineageTracker extends LifecycleStrategySupport {
    private final CamelContext context;
    private final Supplier<Collection<FileReceiver>> everyReceiver;
    private final FailedFiles failedFiles = new FailedFiles();
    private final Set<Route> marked = Collections.newSetFromMap(new WeakHashMap<>());
    private final AtomicInteger changesOfRoutes = new AtomicInteger();

    private LineageTracker(CamelContext context, Supplier<Collection<FileReceiver>> everyReceiver) {
        this.context = context;
        this.everyReceiver = everyReceiver;
    }

    /** @param everyReceiver those that can be told of any file at no cost */
    public static LineageTracker install(CamelContext context, Supplier<Collection<FileReceiver>> everyReceiver) {
        synchronized (LineageTracker.class) {
            for (LifecycleStrategy known : context.getLifecycleStrategies()) {
                if (known instanceof LineageTracker tracker) {
                    return tracker;
                }
            }
            LineageTracker tracker = new LineageTracker(context, everyReceiver);
            context.addLifecycleStrategy(tracker);
            context.getRoutes().forEach(tracker::mark);
            return tracker;
        }
    }

    /** The endpoints that a route names, also after it has stopped. */
    public static Stream<Endpoint> endpointsOf(Route route) {
        return Stream.concat(
                Stream.of(route.getEndpoint()),
                StepEffects.stepsOf(route).stream().flatMap(LineageTracker::endpointsOf));
    }

    private static Stream<Endpoint> endpointsOf(Processor step) {
        return step instanceof SendProcessor send
                ? Stream.of(send.getEndpoint())
                : StepEffects.childrenOf(step).stream().flatMap(LineageTracker::endpointsOf);
    }

    public FailedFiles failedFiles() {
        return failedFiles;
    }

    @Override
    public void onServiceAdd(CamelContext owner, Service service, @Nullable Route route) {
        // A route's outermost processor is the first to start, and starts all the others.
        if (route != null && service.equals(route.getProcessor())) {
            mark(route);
        }
    }

    @Override
    public void onRoutesAdd(Collection<Route> routes) {
        changesOfRoutes.incrementAndGet();
    }

    @Override
    public void onRoutesRemove(Collection<Route> routes) {
        changesOfRoutes.incrementAndGet();
    }

    private synchronized void mark(Route route) {
        if (marked.add(route)) {
            new RouteHooks(this, route).mark();
        }
        changesOfRoutes.incrementAndGet();
    }

    /** Something that follows from the routes, and is worked out when it is first needed after they have changed. */
    <T> Supplier<T> kept(Function<List<Route>, T> workOut) {
        record Kept<V>(int changes, V value) {}
        AtomicReference<@Nullable Kept<T>> kept = new AtomicReference<>();
        return () -> {
            int changes = changesOfRoutes.get();
            Kept<T> known = kept.get();
            if (known == null || known.changes != changes) {
                known = new Kept<>(changes, workOut.apply(context.getRoutes()));
                kept.set(known);
            }
            return known.value;
        };
    }

    void begin(
            Exchange exchange,
            String uri,
            long reader,
            boolean isExpected,
            Supplier<Collection<FileReceiver>> receivers) {
        Lineage lineage = Lineage.begin(exchange, reader, isExpected);
        FormatOneLineage.enterRoute(exchange, uri, lineage.id.given() != null || lineage.input.natural != null);
        FileAttempt file = lineage.input.file;
        if (file != null) {
            file.endWith(exchange, receivers, failedFiles);
        }
    }

    Collection<FileReceiver> fileReceivers(StepEffects reach) {
        Set<FileReceiver> receivers = new HashSet<>(reach.isDynamic ? everyReceiver.get() : List.of());
        reach.targets.stream()
                .map(RowTarget::fileReceiver)
                .filter(Objects::nonNull)
                .forEach(receivers::add);
        return receivers;
    }

    /**
     * Follows a message that a consumer gives to something other than a route.
     *
     * @return what is to be run when that is done
     */
    public Runnable enter(Exchange exchange, String name, FileReceiver receiver) {
        if (Lineage.on(exchange) == null) {
            begin(exchange, name, 0, true, () -> List.of(receiver));
            return () -> {};
        }
        return Objects.requireNonNullElse(RouteEntry.arrive(exchange, name, 0), () -> {});
    }
}
