package io.aggkit.internal.camel.merge;

import io.aggkit.camel.MergeConsumer;
import io.aggkit.camel.MergeStatus;
import io.aggkit.internal.camel.component.Monitor;
import io.aggkit.internal.camel.live.LiveConsumer;
import io.aggkit.internal.camel.stream.EventStores;
import io.aggkit.internal.camel.stream.StreamConsumer;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import io.aggkit.internal.camel.stream.TargetRecords;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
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

/** Runs a consumer for each source of a merge. Each starts by itself, so one that is down holds up no other. */
final class SourceConsumers extends MergeConsumer implements ShutdownAware {
    private static final Logger LOG = LoggerFactory.getLogger(SourceConsumers.class);
    private static final int SECONDS_FOR_FIRST_START = 2;

    private final MergeEndpoint endpoint;
    private final Endpoint target;
    private volatile Map<String, Consumer> sources = Map.of();
    private volatile @Nullable MergeCopier copier;
    private volatile CountDownLatch stopped = new CountDownLatch(0);
    private @Nullable ExecutorService starters;
    private @Nullable Monitor monitor;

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
                Duration own = stream.lag(endpoint.services().settings().getClock());
                lag = own.compareTo(lag) > 0 ? own : lag;
            }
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
        Map<String, Consumer> made = new LinkedHashMap<>();
        for (Endpoint source : endpoint.sources()) {
            made.put(StreamEndpoint.nameOf(source), consumerOf(source, started));
        }
        sources = made;
        monitor = Monitor.open(endpoint.getCamelContext(), "merge", endpoint.name(), new MergeFigures(this::status));
        starters = endpoint.getCamelContext()
                .getExecutorServiceManager()
                .newCachedThreadPool(this, "aggkit-merge-" + endpoint.name());
        CountDownLatch tried = new CountDownLatch(made.size());
        for (var source : made.entrySet()) {
            starters.execute(() -> keepStarting(source.getKey(), source.getValue(), tried));
        }
        if (!tried.await(SECONDS_FOR_FIRST_START, TimeUnit.SECONDS)) {
            LOG.info("The merge {} goes on while {} start", endpoint.name(), status().sourcesDown());
        }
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
                if (stopped.getCount() == 0) {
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
        } while (awaitRetry());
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
                ServiceHelper.stopAndShutdownServices(sources());
            } finally {
                EventStores.of(endpoint.services()).readers().remove(List.of(endpoint.name()));
                ServiceHelper.stopService(copier);
            }
        }
        super.doStop();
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
