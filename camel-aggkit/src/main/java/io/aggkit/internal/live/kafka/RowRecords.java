package io.aggkit.internal.live.kafka;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.live.GroupKey;
import io.aggkit.internal.live.MessageTimes;
import io.aggkit.internal.live.Progress;
import io.aggkit.internal.live.RowSender;
import io.aggkit.internal.plan.LayoutChange;
import io.aggkit.internal.plan.LivePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntUnaryOperator;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a message into records: those of one partition go together. */
final class RowRecords {
    /** What still fits a broker's default limit. */
    private static final int MOST_BYTES_WITH_ORIGINAL = 1_000_000;

    final LongAdder filtered = new LongAdder();

    private final LivePlan plan;
    private final RowSender sender;
    private final Frames frames;
    private final long layout;
    private final int partitions;
    private final List<String> storedKeys;
    private final int @Nullable [] keyOrder;
    private final boolean withFormatOne;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    record RowRecord(int partition, byte[] value) {}

    RowRecords(LivePlan plan, Pipeline pipeline, int partitions, Definitions definitions) {
        this.plan = plan;
        this.sender = new RowSender(plan, pipeline, MOST_BYTES_WITH_ORIGINAL, this::partitionsOf);
        this.frames = new Frames(definitions);
        this.layout = Definitions.hashOf(plan.layout());
        this.partitions = partitions;
        this.storedKeys = definitions.keyOrder();
        this.keyOrder = LayoutChange.order(storedKeys, plan.layout().keys());
        this.withFormatOne = definitions.beganInFormatOne();
    }

    /** Stored groups depend on this. It is not left to the producer, whose partitioner users can replace. */
    private IntUnaryOperator partitionsOf(Batch rows) {
        Keys keys = plan.keepsPositions() ? plan.partitionsOf(rows) : plan.keysOf(rows, keyOrder);
        return row -> partitionOf(keys, row);
    }

    private int partitionOf(@Nullable Keys keys, int row) {
        return Math.floorMod(
                Utils.murmur2((keys == null ? StoredKey.EMPTY : StoredKey.of(keys, row)).toBytes()), partitions);
    }

    /** @param columns is shown each batch of the message */
    List<RowRecord> of(Body message, MessageTimes times, SeenColumns.Check columns) {
        List<RowRecord> records = new ArrayList<>();
        long leftOut = sender.write(message, times, withFormatOne, columns, (rows, partition) -> {
            Progress before = times.before();
            records.add(new RowRecord(
                    partition, frames.write(before.isEmpty() ? Frames.Kind.SENT_ROWS : Frames.Kind.PROGRESS, out -> {
                        if (!before.isEmpty()) {
                            before.write(out);
                        }
                        out.writeHash(layout);
                        out.writeRaw(rows, 0, rows.length);
                    })));
        });
        filtered.add(leftOut);
        return records;
    }

    int partitionOf(GroupKey key) {
        return partitionOf(
                key.toKeys(
                        plan.keepsPositions() ? key.names() : storedKeys,
                        plan.plan().projection().conventions()),
                0);
    }
}
