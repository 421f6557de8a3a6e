package io.aggkit.internal.live.kafka;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Background;
import io.aggkit.internal.exec.RetryingThread;
import io.aggkit.internal.exec.Stopwatch;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.live.Answer;
import io.aggkit.internal.live.ClosingRules;
import io.aggkit.internal.live.GroupKey;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.live.LiveStatus;
import io.aggkit.internal.live.MessageTimes;
import io.aggkit.internal.live.Progress;
import io.aggkit.internal.live.Question;
import io.aggkit.internal.live.SharedEngine;
import io.aggkit.internal.live.UnseenColumns;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.value.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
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
    private static final long MILLIS_BETWEEN_TRIMS = 60_000;
    private static final long NANOS_BETWEEN_READS_OF_COLUMNS = TimeUnit.SECONDS.toNanos(1);

    private static final String NOT_CLOSED = "no instance has closed its groups";

    private final Topics topics;
    private final Duration patience;
    private final RowRecords rows;
    private final InstanceCounts counters;
    private final SeenColumns columns;
    private final UnseenColumns unseen;
    private final DefinitionTopic definitions;
    private final RejectedTopic rejected;
    private final AnswerTopic answers;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Cluster cluster;
    private final int partitions;
    private final TopicDelivery.Wiring wiring;
    private final KafkaStreams streams;
    /** Counts from 1, since an earlier run may have left rows. */
    private final AtomicLong messages = new AtomicLong(1);

    private final AtomicLong settledMessages = new AtomicLong();
    private volatile @Nullable RetryingThread deliverer;
    private volatile @Nullable String lastFault;
    private volatile long columnsReadAt = System.nanoTime() - NANOS_BETWEEN_READS_OF_COLUMNS;

    /**
     * Makes the topics that are missing, and joins the other instances.
     *
     * @param pipeline of the plan's own {@link LivePlan#plan}
     * @throws AggkitException if the plan cannot be partitioned, Kafka cannot be reached, or the name has another definition
     */
    public KafkaEngine(String name, LivePlan plan, Pipeline pipeline, KafkaSettings settings, StateCache cache) {
        plan.requirePartitionable();
        topics = new Topics(name);
        patience = plan.deliveryTimeout();
        counters = new InstanceCounts(name);
        columns = plan.newSeenColumns();
        unseen = new UnseenColumns(name);
        try {
            cluster = new Cluster(settings, topics);
            closers.push(cluster::close);
            TopicDescription rowsTopic = cluster.createTopics();
            partitions = rowsTopic.partitions().size();
            Sender sender = new Sender(settings, topics);
            closers.push(sender::close);
            definitions = new DefinitionTopic(plan, topics, settings, sender, cluster);
            definitions.join(partitions);
            columns.add(definitions.columnsSeen());
            rows = new RowRecords(plan, pipeline, partitions, definitions);
            wiring = new TopicDelivery.Wiring(
                    settings, topics, new Frames(definitions), sender, counters, name + "-" + definitions.id());
            rejected =
                    new RejectedTopic(wiring, cluster, plan.plan().projection().conventions());
            closers.push(rejected::close);
            answers = new AnswerTopic(wiring, cluster, patience);
            closers.push(answers::close);
            // The stores are read from their topics at each start, unless the settings name a folder that stays.
            Path folder = Files.createTempDirectory("aggkit-kafka");
            closers.push(() -> FileUtils.deleteQuietly(folder.toFile()));
            streams = new KafkaStreams(
                    Topologies.of(
                            topics,
                            new GroupProcessor.Setup(
                                    plan,
                                    definitions,
                                    cache,
                                    counters,
                                    rowsTopic.topicId().toString(),
                                    answers::reply)),
                    settings.streams(topics, folder));
            closers.push(() -> streams.close(
                    CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                            .withTimeout(patience)));
            streams.setUncaughtExceptionHandler(this::replaceThread);
            streams.start();
        } catch (IOException | RuntimeException e) {
            close();
            throw e instanceof AggkitException own ? own : Cluster.fault(e, settings);
        }
        Future<?> trims = Background.whenever(MILLIS_BETWEEN_TRIMS, () -> true, this::trimQuietly);
        closers.push(() -> trims.cancel(false));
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
    public Receipt add(Body message, @Nullable Receipt earlier, MessageTimes times) {
        SeenColumns.Check check = columns.newCheck();
        List<RowRecords.RowRecord> records = rows.of(message, times, check);
        requireFit(check);
        if (!check.firstSeen().isEmpty()) {
            definitions.addColumns(check.firstSeen());
            columns.add(check.firstSeen());
        }
        Receipt receipt = wiring.sender()
                .send(records.stream()
                        .map(row -> toRows(row.partition(), row.value()))
                        .toList());
        unseen.afterRows(columns::unseen);
        messages.incrementAndGet();
        return receipt;
    }

    /** Another instance may have seen the column. */
    private void requireFit(SeenColumns.Check check) {
        try {
            check.requireFit();
        } catch (AggkitException e) {
            if (System.nanoTime() - columnsReadAt < NANOS_BETWEEN_READS_OF_COLUMNS) {
                throw e;
            }
            columnsReadAt = System.nanoTime();
            definitions.refresh();
            columns.add(definitions.columnsSeen());
            check.requireFit();
        }
    }

    @Override
    public RejectedRows rejected() {
        return rejected;
    }

    @Override
    public void endFile(FileVersion file, boolean succeeded) {
        signal(wiring.frames().write(Frames.Kind.FILE_ENDED, out -> {
            file.write(out);
            out.writeBoolean(succeeded);
        }));
    }

    /** Only the partitions know them, and those may be on other instances. */
    @Override
    public List<FileVersion> openFiles() {
        return List.of();
    }

    private List<RecordMetadata> signal(byte[] value) {
        return wiring.sender()
                .sendEach(IntStream.range(0, partitions)
                        .mapToObj(partition -> toRows(partition, value))
                        .toList());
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
    public void flush(GroupKey key) {
        awaitDelivery(
                pastSignal(
                        List.of(send(rows.partitionOf(key), wiring.frames().write(Frames.Kind.FLUSH_KEY, key::write)))),
                () -> {});
    }

    private RecordMetadata send(int partition, byte[] value) {
        return wiring.sender().sendEach(List.of(toRows(partition, value))).get(0);
    }

    @Override
    public Answer ask(Question question) {
        GroupKey key = question.key();
        int partition = key == null ? question.partition() : rows.partitionOf(key);
        Answer answer =
                Answer.read(answers.await(id -> send(partition, wiring.frames().write(Frames.Kind.QUESTION, out -> {
                    out.writeText(id);
                    question.write(out);
                }))));
        return key == null && answer.next() == null && partition + 1 < partitions
                ? new Answer(answer.groups(), Question.ofAll(partition + 1))
                : answer;
    }

    @Override
    public void report(Progress progress) {
        signal(wiring.frames().write(Frames.Kind.PROGRESS, progress::write));
    }

    @Override
    public long reportDue() {
        long due = ClosingRules.NEVER;
        for (long ofTask : counters.reportDueByTask.values()) {
            due = Math.min(due, ofTask);
        }
        return due;
    }

    @Override
    public void drain() {
        settle(Frames.Kind.MARK);
    }

    /** Sends a signal to every partition, and waits until all that comes of it is delivered. */
    private void settle(Frames.Kind kind) {
        long messagesBefore = messages.get();

        Map<TopicPartition, Long> pastSignal = pastSignal(signal(wiring.frames().write(kind, out -> {})));
        awaitDelivery(pastSignal, () -> {
            if (kind == Frames.Kind.FLUSH) {
                // The groups that have closed so far show that it goes on.
                await(
                        () -> definitions.showsFlush()
                                ? Long.MAX_VALUE - 1 - sum(cluster.ends(topics.groups(), partitions))
                                : 0,
                        NOT_CLOSED);
                cluster.noteFlush(pastSignal, definitions.layoutCount());
            }
        });
        settledMessages.accumulateAndGet(messagesBefore, Math::max);
    }

    private static Map<TopicPartition, Long> pastSignal(List<RecordMetadata> signals) {
        return signals.stream()
                .collect(Collectors.toMap(
                        sent -> new TopicPartition(sent.topic(), sent.partition()), sent -> sent.offset() + 1));
    }

    private void awaitDelivery(Map<TopicPartition, Long> pastSignal, Runnable awaitClosed) {
        awaitCommitted(topics.application(), pastSignal, NOT_CLOSED);
        awaitClosed.run();
        RetryingThread own = deliverer;
        if (own == null || !own.isCurrent()) {
            awaitCommitted(
                    topics.deliveryGroup(), cluster.ends(topics.groups(), partitions), "no route has taken its groups");
        }
    }

    private void awaitCommitted(String group, Map<TopicPartition, Long> targets, String otherwise) {
        await(() -> cluster.lag(group, targets), otherwise);
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Waits for as long as what is left gets less. */
    private void await(LongSupplier left, String otherwise) {
        long least = Long.MAX_VALUE;
        long deadline = 0;
        for (long lag = left.getAsLong(); lag > 0; lag = left.getAsLong()) {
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
        RetryingThread started = new TopicDelivery(wiring, receiver).thread;
        deliverer = started;
        started.wake();
    }

    @Override
    public void detach() {
        RetryingThread running = deliverer;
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
        Collection<InstanceCounts.Open> open = counters.openByTask.values();
        return new LiveStatus(
                counters.rowsIn.sum(),
                counters.duplicates.sum(),
                counters.rejections.count(),
                open.stream().mapToLong(InstanceCounts.Open::groups).sum(),
                open.stream()
                        .flatMapToLong(task -> task.oldestBegan().stream())
                        .map(began -> System.currentTimeMillis() - began)
                        .max()
                        .orElse(0),
                waiting,
                counters.gone.count(),
                counters.rejections.late(),
                open.stream()
                        .map(InstanceCounts.Open::eventTime)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                unseen.of(columns.unseen()),
                fault);
    }

    @Override
    public long filteredRows() {
        return rows.filtered.sum() + counters.filtered.sum();
    }

    @Override
    public Stopwatch.Reading commitTimes() {
        return wiring.sender().times.read();
    }

    @Override
    public void close() {
        detach();
        // A short run ends before the first trim. Groups that stayed would come again once their offsets have expired.
        if (settledMessages.get() > 0) {
            trimQuietly();
        }
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
