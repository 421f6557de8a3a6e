package io.aggkit.internal.live.kafka;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.live.Answer;
import io.aggkit.internal.live.ClosingRules;
import io.aggkit.internal.live.Counters.Counter;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.GroupKey;
import io.aggkit.internal.live.KeyedProcessor;
import io.aggkit.internal.live.Progress;
import io.aggkit.internal.live.Question;
import io.aggkit.internal.live.SentRows;
import io.aggkit.internal.plan.LayoutChange;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.StateLayout;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Unavailable;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs the keyed processor of one partition. Streams makes a new one, on the stores, whenever a task moves or aborts. */
final class GroupProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private static final long MILLIS_BETWEEN_STATUS = 1000;

    /** Well within the time of a transaction. */
    private static final long NANOS_OF_CLOSING = TimeUnit.MILLISECONDS.toNanos(500);

    private final Setup setup;
    private final LivePlan plan;
    private final Frames frames;
    private final long topic;
    private final InstanceCounts counts;
    private final Map<Long, LayoutChange> senders = new HashMap<>();
    private final byte[] idPrefix = UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8);
    private @Nullable ProcessorContext<byte[], byte[]> context;
    private @Nullable KeyedProcessor state;
    private @Nullable LayoutChange formatOne;
    private long statusAt = Long.MIN_VALUE;
    private long wakeAt = ClosingRules.NEVER;
    private @Nullable Cancellable wake;

    /** @param rowsTopicId tells the topic from an earlier one of its name, whose offsets mean nothing
     * @param replies takes the id of a question, and its answer */
    record Setup(
            LivePlan plan,
            Definitions definitions,
            StateCache cache,
            InstanceCounts counts,
            String rowsTopicId,
            BiConsumer<String, byte[]> replies) {}

    GroupProcessor(Setup setup) {
        this.setup = setup;
        this.plan = setup.plan;
        this.topic = Digests.of(setup.rowsTopicId);
        this.frames = new Frames(setup.definitions);
        this.counts = setup.counts;
    }

    /** Nothing may be written here. */
    @Override
    public void init(ProcessorContext<byte[], byte[]> given) {
        context = given;
        wakeAt = ClosingRules.NEVER;
        statusAt = Long.MIN_VALUE;
        setWake(given.currentSystemTimeMs());
    }

    private ProcessorContext<byte[], byte[]> context() {
        return Objects.requireNonNull(context);
    }

    private KeyedProcessor stateAt(long clock) {
        KeyedProcessor known = state;
        if (known == null) {
            if (setup.definitions.beganInFormatOne()) {
                FormatOneStores.migrate(context(), () -> newProcessor(plan.ofStored(setup.definitions.first())));
            }
            known = newProcessor(plan);
            Optional<String> mismatch = known.storedLayout().flatMap(plan.layout()::mismatchWith);
            if (mismatch.isPresent() && known.openGroups() > 0) {
                throw new IllegalStateException(
                        "The partition holds open groups of another definition, in which " + mismatch.get());
            }
            known.setClock(clock);
            // A partition without rows writes nothing.
            if (known.storedLayout().isPresent()) {
                known.adopt();
            }
            state = known;
        }
        known.setClock(clock);
        return known;
    }

    private KeyedProcessor newProcessor(LivePlan of) {
        StateStore store = new StreamsStore(
                context().getStateStore(Topologies.STATE), context().getStateStore(Topologies.IDENTITIES));
        return new KeyedProcessor(of, store, setup.cache, (entries, counters) -> new Forwarding());
    }

    /** Forwards the groups of a change once it counts. */
    private final class Forwarding implements KeyedProcessor.Output {
        private final List<byte[]> values = new ArrayList<>();

        @Override
        public void add(FinishedGroup group) {
            values.addAll(GroupRecords.write(group, frames));
        }

        @Override
        public void ended(boolean counts) {
            for (int place = 0; counts && place < values.size(); place++) {
                Headers headers = new RecordHeaders().add(GroupRecords.PREFIX_HEADER, idPrefix);
                forward(
                        Topologies.FINISHED,
                        Topologies.keyOfPartition(context().taskId().partition()),
                        values.get(place),
                        headers);
            }
            values.clear();
        }
    }

    private void forward(String sink, byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
        context().forward(new Record<byte[], byte[]>(key, value, context().currentSystemTimeMs(), headers), sink);
    }

    /** Streams commits after each punctuation, so there is one only when something is due. */
    private void setWake(long clock) {
        if (state != null && plan.windows() != null) {
            counts.reportDueByTask.put(this, state.reportDueByClock());
        }
        long due = Math.max(clock + 1, Math.min(statusAt, state == null ? Long.MIN_VALUE : state.nextDueByClock()));
        if (due < wakeAt) {
            cancelWake();
            wakeAt = due;
            wake = context().schedule(Duration.ofMillis(due - clock), PunctuationType.WALL_CLOCK_TIME, this::onWake);
        }
    }

    private void cancelWake() {
        if (wake != null) {
            wake.cancel();
        }
        wakeAt = ClosingRules.NEVER;
    }

    private void onWake(long clock) {
        cancelWake();
        KeyedProcessor current = stateAt(clock);
        long open = current.openGroups();
        closeDue(current);
        current.tidy();
        if (clock >= statusAt) {
            statusAt = ClosingRules.NEVER;
            OptionalLong began =
                    current.oldestAge().stream().map(age -> clock - age).findAny();
            counts.openByTask.put(this, new InstanceCounts.Open(current.openGroups(), began, current.eventTime()));
        } else if (open != current.openGroups()) {
            statusAt = Math.min(statusAt, clock + MILLIS_BETWEEN_STATUS);
        }
        setWake(clock);
    }

    /** Whoever waits for a flush that takes several transactions learns of its end from the topic of definitions. */
    private void closeDue(KeyedProcessor current) {
        long end = System.nanoTime() + NANOS_OF_CLOSING;
        boolean more = current.closeDue();
        while (more && end - System.nanoTime() > 0) {
            more = current.closeDue();
        }
        long flushing = more && current.isFlushing() ? 1 : 0;
        if (flushing != current.counters.get(Counter.FLUSH_ANNOUNCED)) {
            current.change(() -> current.counters.set(Counter.FLUSH_ANNOUNCED, flushing));
            forward(
                    Topologies.DEFINITION,
                    DefinitionTopic.utf8(flushing > 0 ? DefinitionTopic.FLUSHING : DefinitionTopic.FLUSHED),
                    DefinitionTopic.utf8(String.valueOf(context().taskId().partition())),
                    new RecordHeaders());
        }
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        long clock = context().currentSystemTimeMs();
        KeyedProcessor current = stateAt(clock);
        var at = context().recordMetadata().orElseThrow();

        // Kafka forgets a consumer group's offsets after a week.
        if (current.counters.get(Counter.TOPIC) == topic && at.offset() < current.counters.get(Counter.NEXT_OFFSET)) {
            return;
        }
        if (current.storedLayout().isEmpty()) {
            current.adopt();
            statusAt = clock + MILLIS_BETWEEN_STATUS;
        }
        current.closeDue();
        String place = at.topic() + "-" + at.partition() + " at offset " + at.offset() + ": ";
        Runnable work;
        try {
            work = workOf(frames.read(record.value()), current, place);
        } catch (Unavailable e) {
            throw e;
        } catch (RuntimeException e) {
            // Whatever reading throws, it would throw again each time the record came.
            work = () -> reject(RejectedRecords.damaged("", place + e.getMessage(), null), record.value());
        }
        work.run();
        current.change(() -> {
            current.counters.set(Counter.TOPIC, topic);
            current.counters.set(Counter.NEXT_OFFSET, at.offset() + 1);
        });
        statusAt = Math.min(statusAt, clock + MILLIS_BETWEEN_STATUS);
        setWake(clock);
    }

    private Runnable workOf(Frames.Frame frame, KeyedProcessor current, String place) {
        Decoder in = frame.content();
        Conventions conventions = plan.plan().projection().conventions();
        switch (frame.kind()) {
            case MARK -> {
                return () -> {};
            }
            case FLUSH -> {
                return flushing(current, current::beginFlush);
            }
            case FLUSH_KEY -> {
                GroupKey key = GroupKey.read(in);
                return flushing(current, () -> flushIfOwn(current, key));
            }
            case QUESTION -> {
                String id = in.readText();
                Question question = Question.read(in);
                return () -> setup.replies.accept(id, Answer.toBytes(() -> current.lookups.answer(question)));
            }
            case PROGRESS -> {
                Progress progress = Progress.read(in);
                Runnable rows = in.hasMore() ? taking(current, in, place) : () -> {};
                return () -> {
                    current.note(progress);
                    rows.run();
                };
            }
            case FILE_ENDED -> {
                FileVersion file = FileVersion.read(in);
                boolean succeeded = in.readBoolean();
                return () -> {
                    long gone = current.endFile(file);
                    counts.gone.add(file, succeeded ? gone : 0);
                };
            }
            case ROWS -> {
                LayoutChange sender = formatOne != null
                        ? formatOne
                        : senderOf(plan.ofStored(setup.definitions.first()).layout());
                formatOne = sender;
                return taking(current, SentRows.readFormatOne(in, conventions), sender, place);
            }
            default -> {
                in.require(frame.kind() == Frames.Kind.SENT_ROWS);
                return taking(current, in, place);
            }
        }
    }

    private Runnable flushing(KeyedProcessor current, Runnable begin) {
        return () -> {
            begin.run();
            closeDue(current);
            // Someone waits for these groups.
            context().commit();
        };
    }

    /** A key of an earlier definition has no open group. */
    private void flushIfOwn(KeyedProcessor current, GroupKey key) {
        if (Set.copyOf(key.names()).equals(Set.copyOf(plan.layout().keys()))) {
            current.lookups.flush(key);
        }
    }

    private Runnable taking(KeyedProcessor current, Decoder in, String place) {
        LayoutChange sender = senders.computeIfAbsent(in.readHash(), hash -> senderOf(setup.definitions.layout(hash)));
        return taking(current, SentRows.read(in, plan.plan().projection().conventions()), sender, place);
    }

    private LayoutChange senderOf(StateLayout layout) {
        return new LayoutChange(layout, plan.layout());
    }

    private Runnable taking(KeyedProcessor current, SentRows rows, LayoutChange sender, String place) {
        return () -> {
            KeyedProcessor.Taken taken = current.take(rows, sender, place);
            counts.rowsIn.add(taken.rows);
            counts.duplicates.add(taken.duplicates);
            counts.filtered.add(taken.filtered);
            taken.rejected.forEach(row -> reject(row, RejectedRecords.valueOf(row, frames)));
        };
    }

    private void reject(RejectedRow row, byte @Nullable [] value) {
        counts.rejections.add(row);
        forward(Topologies.REJECTED, null, RejectedRecords.fitted(value), RejectedRecords.headersOf(row.problem()));
    }

    @Override
    public void close() {
        counts.openByTask.remove(this);
        counts.reportDueByTask.remove(this);
        if (state != null) {
            state.release();
            state = null;
        }
    }
}
