package io.aggkit.kafka;

import io.aggkit.live.Daemons;
import io.aggkit.live.LiveEngine;
import io.aggkit.live.LiveStatus;
import io.aggkit.live.SharedEngine;
import io.aggkit.operator.LivePlan;
import io.aggkit.rows.Pipeline;
import io.aggkit.rows.Source;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A live aggregation on Kafka Streams. All instances of a name share its work. */
public final class KafkaEngine implements SharedEngine {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaEngine.class);
    private static final long MILLIS_BETWEEN_LOOKS = 10;
    private static final long MILLIS_BEFORE_NEW_THREAD = 1000;
    private static final long SECONDS_BETWEEN_TRIMS = 60;

    private final Topics topics;
    private final Duration patience;
    private final RowRecords rows;
    private final Counters counters = new Counters();
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Cluster cluster;
    private final int partitions;
    private final Deliverer.Wiring wiring;
    private final KafkaStreams streams;
    /** Counts from 1, since an earlier run may have left rows. */
    private final AtomicLong messages = new AtomicLong(1);

    private final AtomicLong settledMessages = new AtomicLong();
    private volatile @Nullable Deliverer deliverer;
    private volatile @Nullable String lastFault;

    /**
     * Makes the topics that are missing, and joins the other instances.
     *
     * @param pipeline of the plan's own {@link LivePlan#plan}
     * @throws AggkitException if the plan cannot be partitioned, Kafka cannot be reached, or the name has another definition
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The trims end with the trimmer.
    public KafkaEngine(String name, LivePlan plan, Pipeline pipeline, KafkaSettings settings) {
        plan.requirePartitionable();
        topics = new Topics(name);
        patience = plan.deliveryTimeout();
        try {
            cluster = new Cluster(settings, topics);
            closers.push(cluster::close);
            partitions = cluster.createTopics();
            rows = new RowRecords(plan, pipeline, partitions);
            Sender sender = new Sender(settings, topics);
            closers.push(sender::close);
            String id = SharedDefinition.agree(plan.plan().definition().stateText(), topics, settings, sender);
            wiring = new Deliverer.Wiring(settings, topics, new Frames(plan), sender, counters, name + "-" + id);
            // The stores are in memory. Streams wants a folder all the same, and one that no other instance has.
            Path folder = Files.createTempDirectory("aggkit-kafka");
            closers.push(() -> FileUtils.deleteQuietly(folder.toFile()));
            streams = new KafkaStreams(Topologies.of(topics, plan, counters), settings.streams(topics, folder));
            closers.push(() -> streams.close(
                    CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                            .withTimeout(patience)));
            streams.setUncaughtExceptionHandler(this::replaceThread);
            streams.start();
        } catch (IOException | RuntimeException e) {
            close();
            throw e instanceof AggkitException own ? own : Cluster.fault(e, settings);
        }
        ScheduledExecutorService trimmer =
                Executors.newSingleThreadScheduledExecutor(Daemons.named("aggkit-trim-" + name));
        closers.push(trimmer::shutdownNow);
        trimmer.scheduleWithFixedDelay(
                this::trimQuietly, SECONDS_BETWEEN_TRIMS, SECONDS_BETWEEN_TRIMS, TimeUnit.SECONDS);
    }

    private StreamThreadExceptionResponse replaceThread(Throwable fault) {
        lastFault = fault.toString();
        LOG.error("A stream thread of {} failed, and is replaced", topics.name(), fault);
        Cluster.pause(MILLIS_BEFORE_NEW_THREAD);
        return StreamThreadExceptionResponse.REPLACE_THREAD;
    }

    private void trimQuietly() {
        try {
            cluster.trim();
        } catch (RuntimeException e) {
            LOG.warn("The used records of {} were not deleted: {}", topics.name(), e.getMessage());
        }
    }

    @Override
    public Receipt add(Source message) {
        Receipt receipt = wiring.sender()
                .send(rows.of(message).stream()
                        .map(row -> toRows(row.partition(), row.value()))
                        .toList());
        messages.incrementAndGet();
        return receipt;
    }

    private ProducerRecord<byte[], byte[]> toRows(int partition, byte[] value) {
        return new ProducerRecord<>(topics.rows(), partition, null, value);
    }

    @Override
    public boolean mayHaveWork() {
        return settledMessages.get() < messages.get();
    }

    @Override
    public void flush() {
        settle(Frames.Kind.FLUSH);
    }

    @Override
    public void drain() {
        settle(Frames.Kind.MARK);
    }

    /** Sends a signal to every partition, and waits until all that comes of it is delivered. */
    private void settle(Frames.Kind kind) {
        long messagesBefore = messages.get();
        byte[] signal = wiring.frames().write(kind, out -> {});
        Map<TopicPartition, Long> pastSignal = new HashMap<>();
        wiring.sender()
                .sendEach(IntStream.range(0, partitions)
                        .mapToObj(partition -> toRows(partition, signal))
                        .toList())
                .forEach(sent -> pastSignal.put(new TopicPartition(sent.topic(), sent.partition()), sent.offset() + 1));
        awaitCommitted(topics.application(), pastSignal, "no instance has closed its groups");
        Deliverer own = deliverer;
        if (own == null || !own.isCurrentThread()) {
            awaitCommitted(
                    topics.deliveryGroup(), cluster.ends(topics.groups(), partitions), "no route has taken its groups");
        }
        settledMessages.accumulateAndGet(messagesBefore, Math::max);
    }

    private void awaitCommitted(String group, Map<TopicPartition, Long> targets, String otherwise) {
        long least = Long.MAX_VALUE;
        long deadline = 0;
        for (long lag = cluster.lag(group, targets); lag > 0; lag = cluster.lag(group, targets)) {
            if (lag < least) {
                least = lag;
                deadline = System.nanoTime() + patience.toNanos();
            } else if (System.nanoTime() - deadline > 0) {
                throw new AggkitException("The flush of " + Values.quote(topics.name()) + " is on its way, but "
                        + otherwise + " within deliveryTimeout");
            }
            Cluster.pause(MILLIS_BETWEEN_LOOKS);
        }
    }

    @Override
    public synchronized void attach(Receiver receiver) {
        if (deliverer != null) {
            throw LiveEngine.hasConsumerAlready(topics.name());
        }
        Deliverer started = new Deliverer(wiring, receiver);
        deliverer = started;
        started.start();
    }

    @Override
    public void detach() {
        Deliverer running = deliverer;
        if (running != null) {
            running.stop(patience);
        }
        deliverer = null;
    }

    /** Rows and open groups are this instance's; the waiting groups are those of all, counted in offsets. */
    @Override
    public LiveStatus status() {
        long waiting = 0;
        String fault = null;
        try {
            waiting = cluster.lag(topics.deliveryGroup(), cluster.ends(topics.groups(), partitions));
            if (streams.state() == KafkaStreams.State.RUNNING) {
                lastFault = null;
            }
            fault = streams.state().isRunningOrRebalancing() ? lastFault : "Kafka Streams is " + streams.state();
        } catch (AggkitException e) {
            fault = e.getMessage();
        }
        Collection<Counters.Open> open = counters.openByTask.values();
        return new LiveStatus(
                counters.rowsIn.sum(),
                counters.duplicates.sum(),
                counters.rejected.sum(),
                open.stream().mapToLong(Counters.Open::groups).sum(),
                open.stream().mapToLong(Counters.Open::oldestMillis).max().orElse(0),
                waiting,
                fault);
    }

    @Override
    public void close() {
        detach();
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
