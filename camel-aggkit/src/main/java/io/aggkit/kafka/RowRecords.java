package io.aggkit.kafka;

import io.aggkit.live.Identity;
import io.aggkit.live.RowIdentities;
import io.aggkit.operator.LiveIntake;
import io.aggkit.operator.LivePlan;
import io.aggkit.rows.Pipeline;
import io.aggkit.rows.Source;
import io.aggkit.value.Batch;
import io.aggkit.value.Batches;
import io.aggkit.value.Key;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Checks a message as the local engine does, and turns its rows into records: those of one partition go together. */
final class RowRecords {
    private static final int MOST_ROWS_IN_RECORD = 2048;

    private final LivePlan plan;
    private final Pipeline pipeline;
    private final RowIdentities identify;
    private final Frames frames;
    private final int partitions;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    record RowRecord(int partition, byte[] value) {}

    RowRecords(LivePlan plan, Pipeline pipeline, int partitions) {
        this.plan = plan;
        this.pipeline = pipeline;
        this.identify = new RowIdentities(plan);
        this.frames = new Frames(plan);
        this.partitions = partitions;
    }

    List<RowRecord> of(Source message) {
        List<RowRecord> records = new ArrayList<>();
        LiveIntake intake = plan.newIntake();
        intake.beginMessage();
        pipeline.read(message, 0, ahead -> {
            Batch input = ahead.input();
            @Nullable Identity[] identities = identify.of(input, message.envelope());
            Batch prepared = intake.prepare(ahead);
            // Positions are known only where a key's rows meet, so such rows travel as they were read.
            Batch rows = intake.keepsPositions() ? plan.withoutMessages(input) : prepared;
            IntFunction<@Nullable Identity> identityOf = row ->
                    identities[(int) (rows.origin().row(row) - input.origin().row(0))];
            Map<Integer, IntArrayList> rowsOfPartition = new HashMap<>();
            byKey(plan, rows)
                    .forEach((key, members) -> rowsOfPartition
                            .computeIfAbsent(partitionOf(key), first -> new IntArrayList())
                            .addAll(members));
            rowsOfPartition.forEach(
                    (partition, members) -> add(partition, rows, members.toIntArray(), identityOf, records));
        });
        intake.requireKey();
        return records;
    }

    /** The places of each key's rows, in rows as they travel. */
    static Map<Key, IntArrayList> byKey(LivePlan plan, Batch rows) {
        IntFunction<Key> keyOf = plan.keepsPositions() ? plan.partitionsOf(rows)::get : row -> plan.keyOf(rows, row);
        Map<Key, IntArrayList> places = new LinkedHashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            places.computeIfAbsent(keyOf.apply(row), first -> new IntArrayList())
                    .add(row);
        }
        return places;
    }

    /** Stored groups depend on this. It is not left to the producer, whose partitioner users can replace. */
    private int partitionOf(Key key) {
        return Math.floorMod(Utils.murmur2(key.toBytes()), partitions);
    }

    private void add(
            int partition,
            Batch rows,
            int[] members,
            IntFunction<@Nullable Identity> identityOf,
            List<RowRecord> records) {
        byte[] value = members.length > MOST_ROWS_IN_RECORD ? null : encode(frames, rows, members, identityOf);
        if (value != null && (value.length <= Frames.PIECE_BYTES || members.length == 1)) {
            records.add(new RowRecord(partition, value));
        } else {
            add(partition, rows, Arrays.copyOfRange(members, 0, members.length / 2), identityOf, records);
            add(partition, rows, Arrays.copyOfRange(members, members.length / 2, members.length), identityOf, records);
        }
    }

    static byte[] encode(Frames frames, Batch rows, int[] members, IntFunction<@Nullable Identity> identityOf) {
        return frames.write(Frames.Kind.ROWS, out -> {
            Batches.writeReadable(rows.size() == 1 ? rows : rows.select(members), out);
            for (int row : members) {
                Identity identity = identityOf.apply(row);
                out.writeBoolean(identity != null);
                if (identity != null) {
                    identity.write(out);
                }
            }
        });
    }
}
