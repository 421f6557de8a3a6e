package io.aggkit.internal.live.kafka;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.RowIdentities;
import io.aggkit.internal.identity.RowIds;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.plan.LiveIntake;
import io.aggkit.internal.plan.LivePlan;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Checks a message as the local engine does, and turns its rows into records: those of one partition go together. */
final class RowRecords {
    private static final int MOST_ROWS_IN_RECORD = 2048;
    /** Past this, a row leaves its original behind, so that it still fits a broker's default limit. */
    private static final int MOST_BYTES_WITH_ORIGINAL = 1_000_000;

    private final LivePlan plan;
    private final Pipeline pipeline;
    private final RowIdentities identify;
    private final Frames frames;
    private final int partitions;
    private final boolean withFormatOne;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    record RowRecord(int partition, byte[] value) {}

    /**
     * The rows of a record.
     *
     * @param formatOne the identities of a record that format 1 wrote
     * @param originals what is kept of each row if it is rejected; empty where that was left behind
     */
    record Rows(Batch batch, List<@Nullable RowId> ids, List<@Nullable Identity> formatOne, List<byte[]> originals) {
        RejectedRow.Content contentOf(int row) {
            byte[] original = originals.get(row);
            return original.length == 0
                    ? RejectedRecords.valuesOf(batch.row(row))
                    : RejectedRow.Content.read(new Decoder(original));
        }
    }

    private record Part(Batch rows, IntFunction<@Nullable RowId> ids, IntFunction<RejectedRow.Content> originals) {}

    /** @param withFormatOne whether the topics may hold identities of format 1 */
    RowRecords(LivePlan plan, Pipeline pipeline, int partitions, boolean withFormatOne) {
        this.plan = plan;
        this.pipeline = pipeline;
        this.identify = new RowIdentities(plan);
        this.frames = new Frames(plan);
        this.partitions = partitions;
        this.withFormatOne = withFormatOne;
    }

    /** @param columns is shown each batch of the message */
    List<RowRecord> of(Body message, SeenColumns.Check columns) {
        List<RowRecord> records = new ArrayList<>();
        LiveIntake intake = plan.newIntake();
        RowIdentities.OfMessage identities = identify.of(message.envelope(), withFormatOne);
        intake.beginMessage();
        pipeline.read(message, 0, ahead -> {
            Batch input = ahead.input();
            columns.add(input);
            Batch prepared = intake.prepare(ahead);
            if (intake.keepsPositions()) {
                plan.plan().projection().requireSameMeaning(input);
            }
            // Positions are known only where a key's rows meet, so such rows travel as they were read.
            Batch rows = intake.keepsPositions() ? plan.withoutMessages(input) : prepared;
            IntUnaryOperator inInput =
                    row -> (int) (rows.origin().row(row) - input.origin().row(0));
            Map<Integer, IntArrayList> rowsOfPartition = new HashMap<>();
            int[] partitionOfRow = new int[input.size()];
            Arrays.fill(partitionOfRow, -1);
            byKey(plan, rows).forEach((key, members) -> {
                int partition = partitionOf(key);
                rowsOfPartition
                        .computeIfAbsent(partition, first -> new IntArrayList())
                        .addAll(members);
                members.forEach((int row) -> partitionOfRow[inInput.applyAsInt(row)] = partition);
            });
            @Nullable RowId[] ids = identities.ids(input, row -> partitionOfRow[row]);
            Part part = new Part(
                    rows,
                    row -> ids[inInput.applyAsInt(row)],
                    row -> identities.contentOf(message, input, inInput.applyAsInt(row)));
            rowsOfPartition.forEach((partition, members) -> add(partition, part, members.toIntArray(), records));
        });
        intake.requireKey();
        return records;
    }

    /** The places of each key's rows, in rows as they travel. */
    static Map<StoredKey, IntArrayList> byKey(LivePlan plan, Batch rows) {
        Keys partitions = plan.keepsPositions() ? plan.partitionsOf(rows) : null;
        IntFunction<StoredKey> keyOf =
                row -> partitions != null ? StoredKey.of(partitions, row) : plan.keyOf(rows, row);
        Map<StoredKey, IntArrayList> places = new LinkedHashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            places.computeIfAbsent(keyOf.apply(row), first -> new IntArrayList())
                    .add(row);
        }
        return places;
    }

    /** Stored groups depend on this. It is not left to the producer, whose partitioner users can replace. */
    private int partitionOf(StoredKey key) {
        return Math.floorMod(Utils.murmur2(key.toBytes()), partitions);
    }

    private void add(int partition, Part part, int[] members, List<RowRecord> records) {
        byte[] value = members.length > MOST_ROWS_IN_RECORD ? null : encode(part, members, true);
        if (value != null && (value.length <= Frames.PIECE_BYTES || members.length == 1)) {
            records.add(new RowRecord(
                    partition, value.length > MOST_BYTES_WITH_ORIGINAL ? encode(part, members, false) : value));
        } else {
            add(partition, part, Arrays.copyOfRange(members, 0, members.length / 2), records);
            add(partition, part, Arrays.copyOfRange(members, members.length / 2, members.length), records);
        }
    }

    private byte[] encode(Part part, int[] members, boolean withOriginals) {
        return frames.write(Frames.Kind.ROWS_WITH_IDS, out -> {
            StoredBatches.writeReadable(part.rows.size() == 1 ? part.rows : part.rows.select(members), out);
            RowIds.Writer ids = new RowIds.Writer(out);
            for (int row : members) {
                RowId id = part.ids.apply(row);
                out.writeBoolean(id != null);
                if (id != null) {
                    ids.write(id);
                }
                Encoder original = new Encoder();
                if (withOriginals) {
                    part.originals.apply(row).write(original);
                }
                out.writeBytes(original.toBytes());
            }
        });
    }

    static Rows read(Frames.Frame frame, LivePlan plan) {
        Decoder in = frame.content();
        boolean isFormatOne = frame.kind() == Frames.Kind.ROWS;
        in.require(isFormatOne || frame.kind() == Frames.Kind.ROWS_WITH_IDS);
        Batch batch = StoredBatches.read(in, plan.plan().projection().conventions());
        Rows rows = new Rows(batch, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        RowIds.Reader ids = new RowIds.Reader(in);
        for (int row = 0; row < batch.size(); row++) {
            boolean hasId = in.readBoolean();
            rows.ids.add(hasId && !isFormatOne ? ids.read() : null);
            rows.formatOne.add(hasId && isFormatOne ? Identity.readFormatOne(in) : null);
            rows.originals.add(isFormatOne ? new byte[0] : in.readBytes());
        }
        return rows;
    }
}
