package io.aggkit.kafka;

import io.aggkit.live.ClosedBy;
import io.aggkit.live.ClosingRules;
import io.aggkit.live.FinishedGroup;
import io.aggkit.live.Identity;
import io.aggkit.live.OpenGroups;
import io.aggkit.operator.LiveIntake;
import io.aggkit.operator.LivePlan;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Batch;
import io.aggkit.value.Batches;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Key;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Runs the open groups of one partition. Streams makes a new one, from the stores, whenever a task moves or aborts. */
final class GroupProcessor implements Processor<byte[], byte[], byte[], byte[]> {

    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration STATUS_INTERVAL = Duration.ofSeconds(1);
    private static final int SWEEPS_PER_RETENTION = 16;

    private final LivePlan plan;
    private final ClosingRules rules;
    private final Frames frames;
    private final Counters counters;
    private @Nullable Partition partition;

    GroupProcessor(LivePlan plan, Counters counters) {
        this.plan = plan;
        this.rules = ClosingRules.of(plan);
        this.frames = new Frames(plan);
        this.counters = counters;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        partition = new Partition(context);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Objects.requireNonNull(partition).process(record);
    }

    @Override
    public void close() {
        counters.openByTask.remove(this);
    }

    private record Rows(Batch batch, List<@Nullable Identity> identities, Map<Key, IntArrayList> byKey) {}

    private final class Partition {
        private final ProcessorContext<byte[], byte[]> context;
        private final OpenGroups groups = new OpenGroups(rules);
        private final StoredGroups stored;
        private final StoredIdentities identities;
        private final KeyValueStore<Bytes, byte[]> positions;
        private final List<FinishedGroup> finished = new ArrayList<>();

        Partition(ProcessorContext<byte[], byte[]> context) {
            this.context = context;
            this.stored = new StoredGroups(context.getStateStore(Topologies.GROUPS), rules);
            this.identities = new StoredIdentities(context.getStateStore(Topologies.IDENTITIES), plan.idRetention());
            this.positions = context.getStateStore(Topologies.POSITIONS);
            stored.load().forEach(group -> groups.restore(group.getKey(), group.getValue()));
            context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, this::closeDue);
            context.schedule(
                    Duration.ofMillis(
                                    Math.min(Duration.ofHours(1).toMillis(), plan.idRetention() / SWEEPS_PER_RETENTION))
                            .plus(TICK),
                    PunctuationType.WALL_CLOCK_TIME,
                    identities::forgetExpired);
            context.schedule(
                    STATUS_INTERVAL,
                    PunctuationType.WALL_CLOCK_TIME,
                    now -> counters.openByTask.put(
                            GroupProcessor.this,
                            new Counters.Open(
                                    groups.size(), now - groups.oldestBegan().orElse(now))));
        }

        void process(Record<byte[], byte[]> record) {
            long now = context.currentSystemTimeMs();
            closeDue(now);
            Rows rows;
            try {
                Frames.Frame frame = frames.read(record.value());
                if (frame.kind() == Frames.Kind.MARK) {
                    return;
                }
                frame.content().require(frame.kind() == Frames.Kind.ROWS || frame.kind() == Frames.Kind.FLUSH);
                rows = frame.kind() == Frames.Kind.ROWS ? read(frame.content()) : null;
            } catch (RuntimeException e) {
                // Whatever reading throws, it would throw again each time the record came.
                reject(record.key(), record.value(), e, now);
                return;
            }
            if (rows == null) {
                groups.keys().forEach(key -> close(key, ClosedBy.FLUSH, now));
                // Someone waits for these groups.
                context.commit();
            } else {
                rows.byKey.forEach((key, places) -> add(key, places, rows, now));
            }
        }

        private Rows read(Decoder in) {
            Batch batch = Batches.read(in, plan.plan().projection().conventions());
            List<@Nullable Identity> ids = new ArrayList<>(batch.size());
            for (int row = 0; row < batch.size(); row++) {
                ids.add(in.readBoolean() ? Identity.read(in) : null);
            }
            return new Rows(batch, ids, RowRecords.byKey(plan, batch));
        }

        private void add(Key key, IntArrayList places, Rows rows, long now) {
            Bytes positionsKey = plan.keepsPositions() ? Bytes.wrap(key.toBytes()) : null;
            LiveIntake intake = positionsKey == null ? null : intakeOf(positionsKey);
            List<Batch> taken = new ArrayList<>();
            for (int index : places.toIntArray()) {
                Identity identity = rows.identities.get(index);
                Batch row = rows.batch.row(index);
                if (identity != null && identities.contains(identity, now)) {
                    counters.duplicates.increment();
                } else if (addRow(row, intake, taken, key, now) && identity != null) {
                    identities.add(identity, now);
                }
            }
            if (positionsKey != null && intake != null) {
                Encoder out = new Encoder();
                intake.write(out);
                positions.put(positionsKey, out.toBytes());
            }
            if (!groups.has(key)) {
                stored.remove(key);
            } else if (!taken.isEmpty()) {
                stored.save(key, groups.get(key), taken, now);
            }
        }

        private LiveIntake intakeOf(Bytes positionsKey) {
            LiveIntake intake = plan.newIntake();
            byte[] state = positions.get(positionsKey);
            if (state != null) {
                intake.read(new Decoder(state));
            }
            return intake;
        }

        /** The sender has long been answered, so a row that its group refuses goes to the topic of rejected records. */
        private boolean addRow(Batch row, @Nullable LiveIntake intake, List<Batch> taken, Key key, long now) {
            int openBefore = groups.size();
            try {
                Batch prepared = intake == null ? row : intake.prepareAlone(row);
                if (prepared.size() > 0) {
                    groups.add(prepared, now, plan.canRefuse() || groups.isFull(), finished::add);
                    groups.requireRoom(openBefore);
                    taken.add(prepared);
                }
            } catch (AggkitException e) {
                groups.undoMessage();
                if (intake != null) {
                    intake.undoMessage();
                }
                finished.clear();
                reject(key.toBytes(), RowRecords.encode(frames, row, new int[1], index -> null), e, now);
                return false;
            }
            groups.endMessage();
            counters.rowsIn.increment();
            forwardFinished(now);
            return true;
        }

        private void closeDue(long now) {
            for (Key key = groups.nextDue(now); key != null; key = groups.nextDue(now)) {
                close(key, groups.get(key).reasonAtDeadline(), now);
            }
        }

        private void close(Key key, ClosedBy reason, long now) {
            groups.close(key, reason, finished::add);
            stored.remove(key);
            forwardFinished(now);
        }

        private void forwardFinished(long now) {
            for (FinishedGroup group : finished) {
                Encoder whole = new Encoder();
                group.write(whole);
                byte[] target = Topologies.keyOfPartition(context.taskId().partition());
                for (Iterator<byte[]> pieces = Frames.pieces(whole.toBytes()).iterator(); pieces.hasNext(); ) {
                    byte[] piece = pieces.next();
                    byte[] value = frames.write(
                            pieces.hasNext() ? Frames.Kind.PIECE_OF_GROUP : Frames.Kind.GROUP,
                            out -> out.writeBytes(piece));
                    context.forward(new Record<>(target, value, now), Topologies.FINISHED);
                }
            }
            finished.clear();
        }

        private void reject(byte @Nullable [] key, byte @Nullable [] value, RuntimeException cause, long now) {
            var at = context.recordMetadata().orElseThrow();
            var headers = counters.reject(at.topic(), at.partition(), at.offset(), cause);
            context.forward(new Record<>(key, value, now, headers), Topologies.REJECTED);
        }
    }
}
