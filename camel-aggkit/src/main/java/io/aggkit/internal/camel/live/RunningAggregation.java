package io.aggkit.internal.camel.live;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.lineage.KafkaInputs;
import io.aggkit.internal.camel.lineage.Send;
import io.aggkit.internal.camel.message.KafkaSends;
import io.aggkit.internal.camel.message.MessageBodies;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.camel.step.RejectsEndpoint;
import io.aggkit.internal.exec.Stopwatch;
import io.aggkit.internal.identity.RejectedRowsInMemory;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.GroupKey;
import io.aggkit.internal.live.InputWatch;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.live.LiveStatus;
import io.aggkit.internal.live.MessageTaker;
import io.aggkit.internal.live.Question;
import io.aggkit.internal.live.SharedEngine;
import io.aggkit.internal.live.local.LocalEngine;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.value.Values;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An engine as routes use it: exchanges go in, and a stop leaves no accepted row behind in memory. */
final class RunningAggregation {
    private static final Logger LOG = LoggerFactory.getLogger(RunningAggregation.class);
    private static final int LONGEST_CHAIN = 100;

    /** Whether a message without an identity needs nothing but its row. */
    final boolean takesNamelessRows;

    final Stopwatch deliveries = new Stopwatch();

    private final String name;
    private final Pipeline pipeline;
    private final LivePlan plan;
    private final LiveEngine engine;
    private final @Nullable InputWatch watch;
    private final @Nullable RejectsEndpoint rejects;
    private final boolean inMemory;
    private final KafkaSends kafkaSends;
    private final boolean onlyRemembersKeys;
    private final long patienceMillis;
    private final AtomicInteger senders = new AtomicInteger();
    private volatile Admits admits = Admits.ALL;
    private volatile boolean attached;
    private volatile boolean gaveUp;
    /** How many aggregations are known to come before this one. */
    private volatile int depth;

    private enum Admits {
        ALL,
        FINISHED_GROUPS,
        NONE
    }

    RunningAggregation(
            String name,
            LivePlan plan,
            Pipeline pipeline,
            LiveEngine engine,
            @Nullable InputWatch watch,
            @Nullable RejectsEndpoint rejects) {
        this.rejects = rejects;
        this.plan = plan;
        this.watch = watch;
        Definition definition = plan.plan().definition();
        this.name = name;
        this.pipeline = pipeline;
        this.engine = engine;
        this.inMemory = definition.is(Option.STORE, "memory");
        this.kafkaSends = new KafkaSends(engine::rejected, () -> admits != Admits.NONE);
        this.takesNamelessRows = inMemory
                && watch == null
                && rejects == null
                && !pipeline.takesBatches()
                && !definition.has(Option.MESSAGE_ID);
        this.onlyRemembersKeys = plan.onlyRemembers();
        this.patienceMillis = plan.deliveryTimeout().toMillis();
    }

    boolean isInMemory() {
        return inMemory;
    }

    /** Returns when the row is safe, or when its split has taken on the wait. */
    void add(Exchange exchange) {
        senders.incrementAndGet();
        try {
            if (takesNamelessRows && Send.isNameless(exchange) && !KafkaInputs.isKafka(exchange.getFromEndpoint())) {
                admit(null);
                engine.add(MessageBodies.ofMessage(exchange, pipeline, null, null))
                        .await();
                return;
            }
            Send send = pipeline.takesBatches() ? Send.to(name, exchange).ofBatch() : Send.to(name, exchange);
            admit(exchange.getFromRouteId() == null ? null : send.from());
            if (!KafkaInputs.wouldLoseOnFailure(send.from())) {
                add(exchange, send, !inMemory);
            } else if (pipeline.takesBatches()
                    && MessageBodies.holdsMessages(exchange.getMessage().getBody())) {
                addKafkaBatch(exchange, send);
            } else {
                kafkaSends.send(
                        exchange.getMessage(), () -> send.with(null, known -> known), () -> add(exchange, send, false));
            }
        } finally {
            senders.decrementAndGet();
        }
    }

    private void add(Exchange exchange, Send send, boolean mayShare) {
        send.with(engine, provenance -> {
            Body message = MessageBodies.ofMessage(exchange, pipeline, send, provenance);
            MessageTaker taker = watch != null ? watch : engine;
            if (rejects == null) {
                send.add(taker, message, mayShare);
            } else {
                long count = rejects.offerOnce(exchange, message, pipeline, rows -> send.add(taker, rows, mayShare));
                exchange.getMessage().setHeader(AggkitHeaders.REJECTED, count);
            }
            return true;
        });
    }

    /** A batch that fails is not read again, so its records then go one by one, and only the bad ones are rejected. */
    private void addKafkaBatch(Exchange exchange, Send send) {
        try {
            add(exchange, send, false);
            return;
        } catch (RuntimeException e) {
            LOG.debug("A batch for {} has failed, and its records are sent one by one", name, e);
        }
        RuntimeException failure = null;
        for (Object record :
                (Collection<?>) Objects.requireNonNull(exchange.getMessage().getBody())) {
            Exchange single = exchange.copy();
            single.getMessage().setBody(Collections.singletonList(record));
            Message member =
                    MessageEnvelope.wrap(record) instanceof MessageEnvelope own ? own.message() : single.getMessage();
            try {
                kafkaSends.send(member, () -> send.provenanceOf(member), () -> add(single, send, false));
            } catch (RuntimeException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    LiveEngine engine() {
        return engine;
    }

    private void admit(@Nullable Endpoint source) {
        RunningAggregation before = source instanceof OperationEndpoint from ? from.running() : null;
        if (before != null && !before.equals(this) && depth <= before.depth) {
            depth = Math.min(before.depth + 1, LONGEST_CHAIN);
        }
        if (admits != Admits.ALL && (before == null || admits == Admits.NONE)) {
            throw new AggkitException(Values.quote(name) + " is stopping, and takes no more rows");
        }
    }

    LivePlan plan() {
        return plan;
    }

    /** The engine, with event time as far as the messages so far take it. */
    private LiveEngine caughtUp() {
        if (watch != null) {
            watch.catchUp();
        }
        return engine;
    }

    /** Does all that is due by the clock, and tells whether that sent a group. The engine has to be a local one. */
    boolean fireDue() {
        long before = deliveries.read().count();
        LocalEngine local = (LocalEngine) engine;
        local.tick();
        caughtUp();
        if (attached) {
            local.awaitDelivery();
        }
        return deliveries.read().count() > before;
    }

    /** Nothing is due before the clock shows this. */
    long nextDue() {
        LocalEngine local = (LocalEngine) engine;
        return Math.min(
                local.nextDue(),
                watch == null ? Long.MAX_VALUE : Math.max(watch.nextReport(), local.closingReportDue()));
    }

    /** @param key null for all */
    void flush(@Nullable GroupKey key) {
        if (key == null) {
            caughtUp().flush();
        } else {
            caughtUp().flush(key);
        }
    }

    /** @param key null for all, which are read as they are asked for */
    List<@Nullable Object> get(@Nullable GroupKey key) {

        OpenRows rows = new OpenRows(key == null ? Question.ofAll(0) : Question.of(key), caughtUp()::ask, pipeline);
        return key == null ? rows : rows.all();
    }

    void attach(LiveConsumer consumer) {
        engine.attach((messageId, group) -> {
            long began = System.nanoTime();
            consumer.deliver(messageId, group, pipeline);
            deliveries.stop(began);
        });
        attached = true;
    }

    void detach(boolean forGood) {
        if (forGood && inMemory) {
            flushForStop(Admits.NONE);
        }
        attached = false;
        engine.detach();
    }

    int depth() {
        return depth;
    }

    boolean hasWork() {
        if (engine instanceof SharedEngine shared) {
            return shared.mayHaveWork();
        }
        return engine.status().hasWork(onlyRemembersKeys);
    }

    /** Delivers all that there is. One that only remembers has nothing to close, and goes on knowing its keys. */
    void finishWork() {
        if (!onlyRemembersKeys) {
            flush(null);
            return;
        }
        if (engine instanceof SharedEngine shared) {
            shared.drain();
            return;
        }
        long waiting = engine.status().waitingGroups();
        for (long waited = 0; waiting > 0 && engine.status().waitingGroups() == waiting; waited++) {
            if (waited > patienceMillis || Thread.currentThread().isInterrupted()) {
                throw new AggkitException("No row of " + Values.quote(name) + " was delivered within deliveryTimeout");
            }
            pause();
        }
    }

    boolean needsFlushForStop() {
        return inMemory && !gaveUp && hasWork();
    }

    /** From here on, only the aggregations before this one can add to it. */
    void flushForStop() {
        flushForStop(Admits.FINISHED_GROUPS);
    }

    private void flushForStop(Admits remaining) {
        admits = remaining;
        while (senders.get() > 0 && !Thread.currentThread().isInterrupted()) {
            pause();
        }
        try {
            if (attached && !gaveUp) {
                flush(null);
            }
        } catch (AggkitException e) {
            gaveUp = true;
            LOG.warn("{} could not be flushed: {}", name, e.getMessage());
        }
    }

    private static void pause() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }

    void close() {
        admits = Admits.NONE;
        if (inMemory) {
            flushForStop(Admits.NONE);
            if (hasWork()) {
                LiveStatus left = engine.status();
                LOG.error(
                        "{} has store=memory, and loses {} groups that no route took",
                        name,
                        left.openGroups() + left.waitingGroups());
            }
        }
        if (engine.rejected() instanceof RejectedRowsInMemory rejected && rejected.size() > 0) {
            LOG.error("{} has store=memory, and loses {} rejected rows that no route took", name, rejected.size());
        }
        if (watch != null) {
            watch.close();
        }
        engine.close();
    }
}
