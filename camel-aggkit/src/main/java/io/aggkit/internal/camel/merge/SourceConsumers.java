package io.aggkit.internal.camel.merge;

import io.aggkit.camel.MergeConsumer;
import io.aggkit.camel.MergeStatus;
import io.aggkit.internal.camel.component.Monitor;
import io.aggkit.internal.camel.live.LiveConsumer;
import io.aggkit.internal.camel.stream.EventStores;
import io.aggkit.internal.camel.stream.StreamConsumer;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import io.aggkit.internal.camel.stream.TargetRecords;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.event.MessageDbEvents;
import io.aggkit.internal.exec.Background;
import io.aggkit.internal.store.Lead;
import io.aggkit.internal.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;
import org.apache.camel.RouteAware;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.spi.RouteIdAware;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a consumer for each source of a merge. Each starts by itself, so one that is down holds up no other. Of several
 * replicas, one at a time reads the sources that they share.
 */
final class SourceConsumers extends MergeConsumer implements ShutdownAware {
    private static final Logger LOG = LoggerFactory.getLogger(SourceConsumers.class);
    private static final int SECONDS_FOR_FIRST_START = 2;

    private static final long MILLIS_BETWEEN_LOOKS = 200;

    /** Sources that are sent to, in this process or at its port. A live aggregation has an owner of its own. */
    private static final Pattern OF_THIS_PROCESS = Pattern.compile(
            "(?:direct|seda|disruptor|stub|rest|servlet|jetty|undertow|netty|mina|grpc|cxf\\w*|webhook|[\\w-]*(?:http|websocket)|aggkit(?!:/*(?:stream|rejected):)):.*");

    private final MergeEndpoint endpoint;
    private final Endpoint target;
    private volatile Map<String, Consumer> sources = Map.of();
    private volatile @Nullable MergeCopier copier;
    private volatile CountDownLatch stopped = new CountDownLatch(0);
    private @Nullable ExecutorService starters;
    private @Nullable Monitor monitor;
    private @Nullable Lead lead;
    private @Nullable Future<?> looks;
    private volatile long term = -1;
    private volatile boolean leadFault;

    SourceConsumers(MergeEndpoint endpoint, Processor processor, Endpoint target) {
        super(endpoint, processor);
        this.endpoint = endpoint;
        this.target = target;
    }

    @Override
    public List<Consumer> sources() {
        return List.copyOf(sources.values());
    }

    @Override
    public MergeStatus status() {
        MergeCopier current = copier;
        Duration lag = Duration.ZERO;
        List<String> down = new ArrayList<>();
        if (current == null) {
            return new MergeStatus(endpoint.name(), 0, 0, 0, lag, down);
        }
        for (var source : sources.entrySet()) {
            if (isDown(source.getValue()) || current.heldUp.contains(source.getKey())) {
                down.add(source.getKey());
            }
            if (source.getValue() instanceof StreamConsumer stream) {
                Duration own = stream.lag(endpoint.services().clock());
                lag = own.compareTo(lag) > 0 ? own : lag;
            }
        }
        if (leadFault) {
            endpoint.sources().stream()
                    .filter(SourceConsumers::isShared)
                    .map(StreamEndpoint::nameOf)
                    .forEach(down::add);
        }
        List<TargetRecords> records =
                endpoint.sources().stream().map(endpoint::recordsOf).toList();
        return new MergeStatus(
                endpoint.name(),
                current.copied.sum(),
                current.duplicates.sum(),
                current.dropped.sum(),
                lag,
                down,
                records.stream().mapToLong(own -> own.rejections.count()).sum(),
                records.stream().mapToLong(own -> own.gone.count()).sum(),
                current.unseenColumns());
    }

    private static boolean isDown(Consumer source) {
        return !ServiceHelper.isStarted(source)
                || (source instanceof StreamConsumer stream
                        ? stream.isFailing()
                        : source instanceof ScheduledPollConsumer polled && polled.getErrorCounter() > 0);
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        if (!EventStores.of(endpoint.services()).readers().add(List.of(endpoint.name()))) {
            throw endpoint.refusal("is declared twice. Each merge needs a name of its own");
        }
        stopped = new CountDownLatch(1);
        MergeCopier started = new MergeCopier(endpoint, this, target);
        copier = started;
        started.start();
        sources = Map.of();
        monitor = Monitor.open(endpoint.getCamelContext(), "merge", endpoint.name(), new MergeFigures(this::status));
        starters = endpoint.getCamelContext()
                .getExecutorServiceManager()
                .newCachedThreadPool(this, "aggkit-merge-" + endpoint.name());
        Lead own = leadOf();
        lead = own;
        term = own != null && isOurs(own) ? own.term() : -1;
        if (!start(source -> own == null || term >= 0 || !isShared(source))
                .await(SECONDS_FOR_FIRST_START, TimeUnit.SECONDS)) {
            LOG.info("The merge {} goes on while {} start", endpoint.name(), status().sourcesDown());
        }
        if (own != null) {
            looks = Background.whenever(MILLIS_BETWEEN_LOOKS, () -> true, () -> followLead(own));
        }
    }

    /** In the database that holds the merge's positions. Null where that has one process anyway. */
    private @Nullable Lead leadOf() {
        EventStore store = endpoint.services().dataSource() != null
                ? EventStores.of(endpoint.services()).get(null)
                : target instanceof StreamEndpoint stream && stream.store() instanceof MessageDbEvents messageDb
                        ? messageDb
                        : null;
        return store == null || endpoint.sources().stream().noneMatch(SourceConsumers::isShared)
                ? null
                : store.lead(endpoint.targetName());
    }

    private static boolean isShared(Endpoint source) {
        return !OF_THIS_PROCESS.matcher(source.getEndpointBaseUri()).matches();
    }

    private boolean isOurs(Lead own) {
        try {
            leadFault = false;
            return own.isOurs();
        } catch (StoreException e) {
            leadFault = true;
            LOG.debug("The merge {} cannot tell which replica is to run it", endpoint.name(), e);
            return false;
        }
    }

    private synchronized void followLead(Lead own) {
        if (stopped.getCount() == 0 || own.isStillOurs(term)) {
            return;
        }
        if (term >= 0) {
            term = -1;
            Map<String, Consumer> all = sources;
            sources = withoutShared(all);
            ServiceHelper.stopAndShutdownServices(all.values().stream()
                    .filter(source -> isShared(source.getEndpoint()))
                    .toList());
        }
        try {
            if (isOurs(own)) {
                LOG.info("This replica runs the merge {}", endpoint.name());
                endpoint.sources()
                        .forEach(source -> endpoint.recordsOf(source).seen.forgetCopies());
                start(SourceConsumers::isShared);
                term = own.term();
            }
        } catch (Exception e) {
            own.close();
            LOG.warn("The merge {} cannot take its sources over, and tries again: {}", endpoint.name(), e.toString());
        }
    }

    private static Map<String, Consumer> withoutShared(Map<String, Consumer> all) {
        Map<String, Consumer> own = new LinkedHashMap<>(all);
        own.values().removeIf(source -> isShared(source.getEndpoint()));
        return own;
    }

    /** Gives what counts down as each of these sources has had its first try. */
    private CountDownLatch start(Predicate<Endpoint> wanted) throws Exception {
        Map<String, Consumer> made = new LinkedHashMap<>();
        for (Endpoint source : endpoint.sources().stream().filter(wanted).toList()) {
            made.put(StreamEndpoint.nameOf(source), consumerOf(source, Objects.requireNonNull(copier)));
        }
        Map<String, Consumer> all = new LinkedHashMap<>(sources);
        all.putAll(made);
        sources = all;
        CountDownLatch tried = new CountDownLatch(made.size());
        made.forEach(
                (name, source) -> Objects.requireNonNull(starters).execute(() -> keepStarting(name, source, tried)));
        return tried;
    }

    private Consumer consumerOf(Endpoint source, MergeCopier started) throws Exception {
        if (source instanceof StreamEndpoint stream) {
            return stream.createConsumer(getProcessor(), new MergeStreamSource(endpoint, started, stream));
        }
        CamelContext context = endpoint.getCamelContext();
        // A unit of work is what tells a source, such as a folder, that its message is done.
        Consumer consumer = source.createConsumer(PluginHelper.getInternalProcessorFactory(context)
                .addUnitOfWorkProcessorAdvice(
                        context,
                        new MergeMessageSource(endpoint, this, started, source),
                        Objects.requireNonNull(getRoute())));
        if (consumer instanceof RouteIdAware aware) {
            aware.setRouteId(getRouteId());
        }
        if (consumer instanceof RouteAware aware) {
            aware.setRoute(getRoute());
        }
        return consumer;
    }

    private void keepStarting(String name, Consumer source, CountDownLatch tried) {
        boolean first = true;
        do {
            try {
                ServiceHelper.startService(source);
                if (stopped.getCount() == 0 || !sources.containsValue(source)) {
                    ServiceHelper.stopService(source);
                }
                return;
            } catch (RuntimeException e) {
                LOG.warn("The merge {} cannot start {}, and tries again: {}", endpoint.name(), name, e.toString());
            } finally {
                if (first) {
                    tried.countDown();
                }
                first = false;
            }
        } while (awaitRetry() && sources.containsValue(source));
    }

    /** Waits a moment, and tells whether the merge still runs. */
    boolean awaitRetry() {
        try {
            return !stopped.await(1, TimeUnit.SECONDS)
                    && !endpoint.getCamelContext().isStopping();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    protected void doStop() throws Exception {
        if (stopped.getCount() > 0) {
            stopped.countDown();
            if (monitor != null) {
                monitor.close();
                monitor = null;
            }
            if (starters != null) {
                endpoint.getCamelContext().getExecutorServiceManager().shutdownNow(starters);
            }
            try {
                stopSources();
            } finally {
                EventStores.of(endpoint.services()).readers().remove(List.of(endpoint.name()));
                ServiceHelper.stopService(copier);
            }
        }
        super.doStop();
    }

    private synchronized void stopSources() {
        if (looks != null) {
            looks.cancel(false);
        }
        try {
            ServiceHelper.stopAndShutdownServices(sources());
        } finally {
            if (lead != null) {
                lead.close();
            }
        }
    }

    /** Whether this process may go on with a source. */
    boolean runs(Endpoint source) {
        Lead own = lead;
        return own == null || !isShared(source) || own.isHeld();
    }

    /** Sources that hold messages in memory, as seda does. A live aggregation keeps its groups itself. */
    private List<ShutdownAware> queues() {
        return sources().stream()
                .filter(source -> ServiceHelper.isStarted(source) && !(source instanceof LiveConsumer))
                .filter(ShutdownAware.class::isInstance)
                .map(ShutdownAware.class::cast)
                .toList();
    }

    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        return queues().stream().filter(queue -> queue.deferShutdown(task)).count() > 0;
    }

    @Override
    public int getPendingExchangesSize() {
        return queues().stream()
                .mapToInt(ShutdownAware::getPendingExchangesSize)
                .sum();
    }

    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {
        queues().forEach(queue -> queue.prepareShutdown(suspendOnly, forced));
    }
}
