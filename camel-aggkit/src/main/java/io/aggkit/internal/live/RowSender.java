package io.aggkit.internal.live;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.RowIdentities;
import io.aggkit.internal.identity.RowIds;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.SeenColumns;
import io.aggkit.internal.plan.LiveIntake;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.stage.InputBatch;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a message as far as that takes no state, and writes its rows as {@link SentRows}: those of one lane together. */
public final class RowSender {
    private static final int MOST_ROWS_IN_RECORD = 2048;
    private static final int USUAL_MOST_BYTES = 256 << 10;

    private final LivePlan plan;
    private final Pipeline pipeline;
    private final RowIdentities identify;
    private final int mostBytesWithOriginal;
    private final Lanes lanes;

    public interface Lanes {
        /** For each of the rows, as they travel, where it goes. */
        IntUnaryOperator of(Batch rows);
    }

    /** For an owner that may also take the message itself, and has to give its rows the same ids. */
    public static final Lanes ONE_LANE = rows -> row -> 0;

    private record Part(
            Batch rows,
            List<String> shown,
            IntFunction<@Nullable RowId> ids,
            IntFunction<RejectedRow.Content> originals) {}

    /** @param mostBytesWithOriginal past this, a row leaves its original behind */
    public RowSender(LivePlan plan, Pipeline pipeline, int mostBytesWithOriginal, Lanes lanes) {
        this.plan = plan;
        this.pipeline = pipeline;
        this.identify = new RowIdentities(plan);
        this.mostBytesWithOriginal = mostBytesWithOriginal;
        this.lanes = lanes;
    }

    /**
     * @param withFormatOne whether identities of format 1 may still be stored
     * @param columns is shown each batch of the message
     * @param records takes each record and its lane. None may be sent unless this returns
     * @return how many rows it has left out
     */
    public long write(
            Body message,
            MessageTimes times,
            boolean withFormatOne,
            SeenColumns.Check columns,
            ObjIntConsumer<byte[]> records) {
        LiveIntake intake = plan.newIntake();
        RowIdentities.OfMessage identities = identify.of(message.envelope(), withFormatOne);
        intake.beginMessage();
        long[] filtered = {0};
        pipeline.read(message, 0, plan.unnesting(message.envelope(), ahead -> {
            Batch input = ahead.input();
            columns.add(input);
            Batch prepared = intake.prepare(ahead);

            if (plan.keepsPositions()) {
                plan.plan().projection().requireSameMeaning(input);
            }
            Batch rows = plan.keepsPositions() ? plan.withoutMessages(input) : prepared;
            filtered[0] += input.size() - rows.size();
            IntUnaryOperator inInput =
                    row -> (int) (rows.origin().row(row) - input.origin().row(0));
            IntUnaryOperator laneOf = lanes.of(rows);
            Map<Integer, IntArrayList> rowsOfLane = new HashMap<>();
            int[] laneOfInput = new int[input.size()];
            Arrays.fill(laneOfInput, -1);
            for (int row = 0; row < rows.size(); row++) {
                int lane = laneOf.applyAsInt(row);
                rowsOfLane.computeIfAbsent(lane, first -> new IntArrayList()).add(row);
                laneOfInput[inInput.applyAsInt(row)] = lane;
            }
            @Nullable RowId[] ids = identities.ids(input, row -> lanes.equals(ONE_LANE) ? 0 : laneOfInput[row]);
            times.see(new InputBatch(input, prepared));
            Part part = new Part(
                    rows,
                    Stream.concat(columns.firstSeen().stream(), input.findings().currencies().stream())
                            .distinct()
                            .toList(),
                    row -> ids[inInput.applyAsInt(row)],
                    row -> identities.contentOf(message, input, inInput.applyAsInt(row)));
            rowsOfLane.forEach(
                    (lane, members) -> write(part, members.toIntArray(), record -> records.accept(record, lane)));
        }));
        intake.requireKey();
        return filtered[0];
    }

    private void write(Part part, int[] members, Consumer<byte[]> records) {
        byte[] record = members.length > MOST_ROWS_IN_RECORD ? null : encode(part, members, true);
        if (record != null && (record.length <= USUAL_MOST_BYTES || members.length == 1)) {
            records.accept(record.length > mostBytesWithOriginal ? encode(part, members, false) : record);
        } else {
            write(part, Arrays.copyOfRange(members, 0, members.length / 2), records);
            write(part, Arrays.copyOfRange(members, members.length / 2, members.length), records);
        }
    }

    private static byte[] encode(Part part, int[] members, boolean withOriginals) {
        Encoder out = new Encoder();
        out.writeAll(part.shown, out::writeText);
        StoredBatches.write(StoredBatches.readable(part.rows.size() == 1 ? part.rows : part.rows.select(members)), out);
        RowIds.Writer ids = new RowIds.Writer(out);
        for (int row : members) {
            RowId id = part.ids.apply(row);
            out.writeBoolean(id != null);
            if (id != null) {
                ids.write(id);
            }
            out.writeSkippable(() -> {
                if (withOriginals) {
                    part.originals.apply(row).write(out);
                }
            });
        }
        return out.toBytes();
    }
}
