package io.aggkit.internal.camel.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.component.Monitor;
import io.aggkit.internal.camel.lineage.RouteInputs;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.camel.step.RejectsEndpoint;
import io.aggkit.internal.camel.step.Step;
import io.aggkit.internal.live.InputWatch;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.live.local.LocalEngine;
import io.aggkit.internal.live.replica.ReplicaEngine;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.RejectingRuns;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.value.Values;
import java.time.Clock;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.camel.Endpoint;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all endpoints of one name share: its definition, and its engine, which outlives any one route. */
final class LiveName {
    private static final Logger LOG = LoggerFactory.getLogger(LiveName.class);

    private final String name;
    private final ComponentServices services;
    private final Set<Object> definers = new HashSet<>();
    private @Nullable Operation operation;
    private @Nullable Defined defined;
    /** A definition that takes over once the routes of the present one are gone. */
    private @Nullable Step pending;

    private @Nullable Monitor monitor;
    private volatile @Nullable LiveConsumer consumer;
    private volatile @Nullable RunningAggregation running;

    private record Defined(Step step, LivePlan plan, Pipeline pipeline) {}

    LiveName(String name, ComponentServices services) {
        this.name = name;
        this.services = services;
    }

    /** A step without options only refers to the name. A definition can be replaced once its routes are removed. */
    synchronized void declare(Step step, Object definer) {
        Definition definition = step.definition();
        boolean refers = definition.options().isEmpty();
        if (refers && pending != null && definers.isEmpty()) {
            Step next = pending;
            pending = null;
            declare(next, next);
        }
        if (!refers && defined != null && definers.isEmpty() && !defined.step.equals(step)) {
            close();
            defined = null;
            operation = null;
        }
        if (operation != null && operation != definition.operation()) {
            throw twoDefinitions(operation, definition.operation());
        }
        operation = definition.operation();
        if (!refers) {
            define(step, definer);
        }
    }

    /** A reload runs a route builder before it removes the routes that the builder made the last time. */
    synchronized void declareInJava(Step step) {
        boolean mayBeReload = defined != null
                && !defined.step.equals(step)
                && services.context().isStarted()
                && LiveNames.of(services).isUsedByARoute(name);
        if (mayBeReload) {
            pending = step;
        } else {
            declare(step, step);
        }
    }

    private Defined define(Step step, Object definer) {
        if (defined == null) {
            LivePlan plan = LivePlan.of(step.complete(services.context()));
            RejectingRuns.requireFitForMessages(plan.plan());
            defined = new Defined(step, plan, step.pipeline(plan.plan(), services.context(), services.parallelism()));
        } else if (!defined.step.equals(step)) {
            throw twoDefinitions(defined.step.definition(), step.definition());
        }
        definers.add(definer);
        return defined;
    }

    synchronized void withdraw(Object definer) {
        definers.remove(definer);
    }

    /** Call it when a route that uses the name has been removed. */
    synchronized void withdrawAllBut(Set<OperationEndpoint> kept) {
        definers.retainAll(kept.stream().map(Endpoint::getEndpointUri).collect(Collectors.toSet()));
    }

    private AggkitException twoDefinitions(Object one, Object other) {
        return new AggkitException(Values.quote(name) + " has two definitions: " + one + " and " + other
                + ". Write the options once, and only the operation and the name elsewhere");
    }

    /** Routes that are added to a running context start one by one, so there the definition may be yet to come. */
    synchronized void start() {
        Step next = pending;
        pending = null;
        if (next != null) {
            declare(next, next);
        }
        if (defined != null || !services.context().isStarted()) {
            open();
        } else {
            LOG.info("{} waits for its definition", name);
        }
    }

    RunningAggregation open() {
        RunningAggregation open = running;
        return open != null ? open : openEngine();
    }

    private synchronized RunningAggregation openEngine() {
        RunningAggregation open = running;
        if (open == null) {
            Defined known = defined != null ? defined : defineWithoutOptions();
            RejectsEndpoint rejects = RejectsEndpoint.open(known.step.definition(), services.context());
            LiveEngine engine = newEngine(known.plan, known.pipeline);
            // Kafka Streams keeps to the system's clock.
            Clock clock = runsOnKafka(known.plan) ? Clock.systemUTC() : services.clock();
            open = new RunningAggregation(
                    name, known.plan, known.pipeline, engine, newWatch(known.plan, engine, clock), rejects);
            running = open;
            services.lineage().failedFiles().resume(engine);
            monitor = Monitor.open(services.context(), "live", name, new LiveFigures(engine, open.deliveries, clock));
            LiveConsumer waiting = consumer;
            if (waiting != null) {
                open.attach(waiting);
            }
        }
        return open;
    }

    private @Nullable InputWatch newWatch(LivePlan plan, LiveEngine engine, Clock clock) {
        if (plan.windows() == null) {
            return null;
        }
        long patience = plan.plan().definition().duration(Option.IDLE_TIMEOUT).toMillis() / 2;
        return new InputWatch(
                name,
                plan,
                engine,
                new RouteInputs(
                        services.context(),
                        services.lineage(),
                        name,
                        patience,
                        MessageEnvelope::sendOf,
                        MessageEnvelope::exchangeOf),
                clock);
    }

    /** A test must leave no groups in a topic either. */
    private boolean runsOnKafka(LivePlan plan) {
        return plan.plan().definition().is(Option.ENGINE, "kafka")
                && !services.settings().isTemporary();
    }

    private LiveEngine newEngine(LivePlan plan, Pipeline pipeline) {
        services.requireRunning();
        Definition definition = plan.plan().definition();
        if (definition.is(Option.ENGINE, "kafka")) {
            plan.requirePartitionable();
        }
        if (runsOnKafka(plan)) {
            return KafkaEngines.start(name, plan, pipeline, services);
        }
        Database store = definition.is(Option.STORE, "memory") ? null : services.database();
        Clock clock = services.clock();
        LiveEngine engine = store != null && store.isServer()
                ? new ReplicaEngine(name, plan, pipeline, store, clock, services.cache())
                : new LocalEngine(name, plan, pipeline, store, clock, services.cache()).start();
        services.fileReceivers().add(engine);
        return engine;
    }

    private Defined defineWithoutOptions() {
        if (operation != Operation.DISTINCT && operation != Operation.UNPIVOT && operation != Operation.MAP) {
            throw new AggkitException("No live aggregation named " + Values.quote(name) + " is defined. Write its"
                    + " options on one of its endpoints, as in aggkit:" + (operation == null ? "group" : operation)
                    + ":" + name + "?completionTimeout=1m");
        }
        return define(Step.of(Definition.of(operation)), this);
    }

    synchronized void attach(LiveConsumer starting) {
        if (consumer != null) {
            throw LiveEngine.hasConsumerAlready(name);
        }
        start();
        consumer = starting;
        RunningAggregation open = running;
        if (open != null) {
            open.attach(starting);
        }
    }

    /** It takes no lock while it waits, since the delivery under way may send to this name. */
    void detach(LiveConsumer stopping) {
        if (!stopping.equals(consumer)) {
            return;
        }
        RunningAggregation open = running;
        try {
            if (open != null) {
                open.detach(services.context().isStopping());
            }
        } finally {
            consumer = null;
        }
    }

    @Nullable
    RunningAggregation running() {
        return running;
    }

    @Nullable
    LiveEngine engine() {
        RunningAggregation open = running;
        return open == null ? null : open.engine();
    }

    /** Null unless the engine runs and a route takes its groups. */
    @Nullable
    RunningAggregation consumed() {
        return consumer == null ? null : running;
    }

    synchronized void close() {
        RunningAggregation open = running;
        running = null;
        if (monitor != null) {
            monitor.close();
            monitor = null;
        }
        if (open != null) {
            services.fileReceivers().remove(open.engine());
            open.close();
        }
    }
}
