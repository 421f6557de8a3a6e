package io.aggkit.internal.live.kafka;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.SeenRows;
import io.aggkit.internal.identity.Verdict;
import io.aggkit.internal.live.ClosedBy;
import io.aggkit.internal.live.ClosingRules;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.OpenGroups;
import io.aggkit.internal.live.SteadyTime;
import io.aggkit.internal.live.TooManyGroups;
import io.aggkit.internal.plan.LiveIntake;
import io.aggkit.internal.plan.LivePlan;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs the open groups of one partition. Streams makes a new one, from the stores, whenever a task moves or aborts. */
final class GroupProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private static final long MILLIS_BETWEEN_STATUS = 1000;
    private static final long MILLIS_BETWEEN_SWEEPS = Duration.ofHours(1).toMillis();
    private static final int SWEEPS_PER_RETENTION = 16;

    private final LivePlan plan;
    private final ClosingRules rules;
    private final Frames frames;
    private final InstanceCounts counters;
    private final String rowsTopicId;
    private @Nullable Partition partition;

    GroupProcessor(LivePlan plan, InstanceCounts counters, String rowsTopicId) {
        this.plan = plan;
        this.rules = ClosingRules.of(plan);
        this.frames = new Frames(plan);
        this.counters = counters;
        this.rowsTopicId = rowsTopicId;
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

    private final class Partition {
        private final ProcessorContext<byte[], byte[]> context;
        private final OpenGroups groups = new OpenGroups(rules);
        private final GroupPieces stored;
        private final StoredIdentities identities;
        private final SeenRows seen;
        private final StoredPositions positions;
        private final SteadyTime time = new SteadyTime();
        private final List<FinishedGroup> finished = new ArrayList<>();
        private final byte[] idPrefix = UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8);
        private long nextOffset;
        private long now;
        private long statusAt;
        private long sweepAt;
        private long wakeAt = ClosingRules.NEVER;
        private @Nullable Cancellable wake;

        Partition(ProcessorContext<byte[], byte[]> context) {
            this.context = context;
            this.stored = new GroupPieces(context.getStateStore(Topologies.GROUPS), rules);
            this.identities = new StoredIdentities(context.getStateStore(Topologies.IDENTITIES), plan.idRetention());
            this.seen = new SeenRows(identities);
            this.positions = new StoredPositions(context.getStateStore(Topologies.POSITIONS));
            this.nextOffset = positions.nextOffset(rowsTopicId);
            stored.load().forEach(group -> {
                groups.restore(group.getKey(), group.getValue());
                time.hasPassed(group.getValue().touched());
            });
            setTime(context.currentSystemTimeMs());
            statusAt = now;
            sweepAt = now;
            setWake();
        }

        private void setTime(long clock) {
            now = time.at(clock);
            identities.now = now;
        }

        /** Streams commits after each punctuation, so there is one only when something is due. */
        private void setWake() {
            long due = Math.min(groups.nextAlarm(), Math.min(statusAt, sweepAt));
            if (due < wakeAt) {
                cancelWake();
                wakeAt = due;
                wake = context.schedule(
                        Duration.ofMillis(Math.max(1, due - now)), PunctuationType.WALL_CLOCK_TIME, this::onWake);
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
            setTime(clock);
            closeDue();
            if (now >= statusAt) {
                statusAt = ClosingRules.NEVER;
                OptionalLong oldest = groups.oldestBegan().stream()
                        .map(began -> began - now + clock)
                        .findAny();
                counters.openByTask.put(GroupProcessor.this, new InstanceCounts.Open(groups.size(), oldest));
            }
            if (now >= sweepAt) {
                sweepAt = identities.forgetExpired() ? nextSweep() : ClosingRules.NEVER;
            }
            setWake();
        }

        private long nextSweep() {
            return now
                    + Math.min(
                            MILLIS_BETWEEN_SWEEPS, plan.idRetention() / SWEEPS_PER_RETENTION + MILLIS_BETWEEN_STATUS);
        }

        private void noteChange() {
            statusAt = Math.min(statusAt, now + MILLIS_BETWEEN_STATUS);
        }

        void process(Record<byte[], byte[]> record) {
            long offset = context.recordMetadata().orElseThrow().offset();
            if (offset < nextOffset) {
                return;
            }
            nextOffset = offset + 1;
            positions.setNextOffset(rowsTopicId, nextOffset);
            setTime(context.currentSystemTimeMs());
            closeDue();
            Runnable work;
            try {
                work = workOf(frames.read(record.value()));
            } catch (RuntimeException e) {
                // Whatever reading throws, it would throw again each time the record came.
                work = () -> reject(RejectedRecords.damaged("", here() + e.getMessage(), null), record.value());
            }
            work.run();
            noteChange();
            sweepAt = Math.min(sweepAt, nextSweep());
            setWake();
        }

        private Runnable workOf(Frames.Frame frame) {
            Decoder in = frame.content();
            switch (frame.kind()) {
                case MARK -> {
                    return () -> {};
                }
                case FLUSH -> {
                    return this::flush;
                }
                case FILE_ENDED -> {
                    FileVersion file = FileVersion.read(in);
                    boolean succeeded = in.readBoolean();
                    return () -> {
                        long gone = seen.files().end(file);
                        counters.gone.add(file, succeeded ? gone : 0);
                    };
                }
                default -> {
                    RowRecords.Rows rows = RowRecords.read(frame, plan);
                    Map<StoredKey, IntArrayList> byKey = RowRecords.byKey(plan, rows.batch());
                    return () -> byKey.forEach((key, places) -> add(key, places, rows));
                }
            }
        }

        private void flush() {
            groups.keys().forEach(key -> close(key, ClosedBy.FLUSH));
            // Someone waits for these groups.
            context.commit();
        }

        private void add(StoredKey key, IntArrayList places, RowRecords.Rows rows) {
            LiveIntake intake = plan.keepsPositions() ? intakeOf(key) : null;
            List<Batch> taken = new ArrayList<>();
            for (int index : places.toIntArray()) {
                RowId id = rows.ids().get(index);
                Identity old = rows.formatOne().get(index);
                Verdict verdict = id != null
                        ? seen.judge(id)
                        : old != null && seen.knowsFromFormatOne(old) ? Verdict.DUPLICATE : Verdict.NEW;
                if (id != null && verdict == Verdict.CONFLICT) {
                    reject(RejectedRow.conflict(id, rows.contentOf(index)));
                } else if (!verdict.counts()) {
                    counters.duplicates.increment();
                } else if (!addRow(rows, index, intake, taken)) {
                    continue;
                }
                if (id != null) {
                    seen.remember(id, verdict);
                } else if (old != null && verdict.counts()) {
                    seen.rememberFromFormatOne(old);
                }
            }
            if (intake != null) {
                Encoder out = new Encoder();
                intake.write(out);
                positions.put(key, out.toBytes());
            }
            if (!groups.has(key)) {
                stored.remove(key);
            } else if (!taken.isEmpty()) {
                stored.save(key, groups.get(key), taken, now);
            }
        }

        private LiveIntake intakeOf(StoredKey key) {
            LiveIntake intake = plan.newIntake();
            byte[] state = positions.get(key);
            if (state != null) {
                intake.read(new Decoder(state));
            }
            return intake;
        }

        /** The sender has long been answered, so a row that its group refuses is rejected. */
        private boolean addRow(RowRecords.Rows rows, int index, @Nullable LiveIntake intake, List<Batch> taken) {
            int openBefore = groups.size();
            Batch row = rows.batch().row(index);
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
                RejectedRow.Reason reason =
                        e instanceof TooManyGroups ? RejectedRow.Reason.MAX_GROUPS : RejectedRow.Reason.INVALID;
                reject(new RejectedRow(
                        UUID.randomUUID().toString(), reason, here() + e.getMessage(), rows.contentOf(index)));
                return false;
            }
            groups.endMessage();
            counters.rowsIn.increment();
            forwardFinished();
            return true;
        }

        private void closeDue() {
            for (StoredKey key = groups.nextDue(now); key != null; key = groups.nextDue(now)) {
                close(key, groups.get(key).reasonAtDeadline());
                noteChange();
            }
        }

        private void close(StoredKey key, ClosedBy reason) {
            groups.close(key, reason, finished::add);
            stored.remove(key);
            forwardFinished();
        }

        private void forwardFinished() {
            for (FinishedGroup group : finished) {
                byte[] target = Topologies.keyOfPartition(context.taskId().partition());
                for (byte[] value : GroupRecords.write(plan.hasFolds() ? group.storable() : group, frames)) {
                    Headers headers = new RecordHeaders().add(GroupRecords.PREFIX_HEADER, idPrefix);
                    context.forward(
                            new Record<>(target, value, context.currentSystemTimeMs(), headers), Topologies.FINISHED);
                }
            }
            finished.clear();
        }

        private String here() {
            var at = context.recordMetadata().orElseThrow();
            return at.topic() + "-" + at.partition() + " at offset " + at.offset() + ": ";
        }

        private void reject(RejectedRow row) {
            reject(row, RejectedRecords.valueOf(row, frames));
        }

        private void reject(RejectedRow row, byte @Nullable [] value) {
            counters.rejections.add(row);
            context.forward(
                    new Record<byte[], byte[]>(
                            null,
                            RejectedRecords.fitted(value),
                            context.currentSystemTimeMs(),
                            RejectedRecords.headersOf(row.problem())),
                    Topologies.REJECTED);
        }
    }
}
