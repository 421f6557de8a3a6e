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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Checks a message as the local engine does, and turns its rows into records: those of one key go together. */
final class RowRecords {
    private static final int MOST_ROWS_IN_RECORD = 2048;

    private final LivePlan plan;
    private final Pipeline pipeline;
    private final RowIdentities identify;
    private final Frames frames;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    record RowRecord(byte[] key, byte[] value) {}

    RowRecords(LivePlan plan, Pipeline pipeline) {
        this.plan = plan;
        this.pipeline = pipeline;
        this.identify = new RowIdentities(plan);
        this.frames = new Frames(plan);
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
            IntFunction<Key> keyOf =
                    intake.keepsPositions() ? plan.partitionsOf(input)::get : row -> plan.keyOf(prepared, row);
            IntFunction<@Nullable Identity> identityOf = row ->
                    identities[(int) (rows.origin().row(row) - input.origin().row(0))];
            Map<Key, IntArrayList> rowsOfKey = new LinkedHashMap<>();
            for (int row = 0; row < rows.size(); row++) {
                rowsOfKey
                        .computeIfAbsent(keyOf.apply(row), key -> new IntArrayList())
                        .add(row);
            }
            rowsOfKey.forEach((key, members) -> add(key, rows, members.toIntArray(), identityOf, records));
        });
        intake.requireKey();
        return records;
    }

    private void add(
            Key key, Batch rows, int[] members, IntFunction<@Nullable Identity> identityOf, List<RowRecord> records) {
        byte[] value = members.length > MOST_ROWS_IN_RECORD ? null : encode(frames, key, rows, members, identityOf);
        if (value != null && (value.length <= Frames.PIECE_BYTES || members.length == 1)) {
            records.add(new RowRecord(key.toBytes(), value));
        } else {
            add(key, rows, Arrays.copyOfRange(members, 0, members.length / 2), identityOf, records);
            add(key, rows, Arrays.copyOfRange(members, members.length / 2, members.length), identityOf, records);
        }
    }

    static byte[] encode(
            Frames frames, Key key, Batch rows, int[] members, IntFunction<@Nullable Identity> identityOf) {
        return frames.write(Frames.Kind.ROWS, out -> {
            key.write(out);
            Batches.writeReadable(members.length == rows.size() ? rows : rows.select(members), out);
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
