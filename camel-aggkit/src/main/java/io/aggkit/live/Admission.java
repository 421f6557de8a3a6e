package io.aggkit.live;

import io.aggkit.operator.Plan;
import io.aggkit.rows.Pipeline;
import io.aggkit.rows.Source;
import io.aggkit.value.Batch;
import io.aggkit.value.Batches;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Envelope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes one message into the state: wholly, or not at all. */
final class Admission implements Consumer<Plan.Ahead> {
    private final LiveState state;
    private final RowIdentities identify;
    private final Envelope message;
    private final long now;
    private final boolean durable;
    private final boolean undoable;
    private final int openBefore;
    private final List<Identity> newIdentities = new ArrayList<>();
    private final List<FinishedGroup> finished = new ArrayList<>();
    private final Consumer<FinishedGroup> finish = finished::add;
    private final List<byte[]> records = new ArrayList<>();
    long rows;
    long duplicates;

    Admission(LiveState state, RowIdentities identify, Envelope message, long now, boolean durable, boolean batch) {
        this.state = state;
        this.identify = identify;
        this.message = message;
        this.now = now;
        this.durable = durable;
        this.undoable = batch || state.rules.plan().canRefuse() || state.groups.isFull();
        this.openBefore = state.groups.size();
    }

    /** Reads the message, and gives the records that store it. */
    List<byte[]> admit(Pipeline pipeline, Source source) {
        state.intake.beginMessage();
        try {
            pipeline.read(source, 0, this);
            state.intake.requireKey();
            if (durable && state.intake.keepsPositions() && rows > 0) {
                byte[] positions = LiveState.record(RecordKind.POSITIONS, state.intake::writeChange);
                state.rules.plan().newIntake().read(afterKind(positions));
                records.add(positions);
            }
        } catch (RuntimeException | Error e) {
            state.groups.undoMessage();
            state.intake.undoMessage();
            newIdentities.forEach(state.identities::remove);
            throw e;
        }
        state.groups.endMessage();
        for (FinishedGroup group : finished) {
            state.outbox.add(group);
        }
        return records;
    }

    private static Decoder afterKind(byte[] record) {
        Decoder in = new Decoder(record);
        RecordKind.read(in);
        return in;
    }

    @Override
    public void accept(Plan.Ahead ahead) {
        int firstNew = newIdentities.size();
        Plan.Ahead fresh = withoutDuplicates(ahead);
        if (fresh.input().size() == 0) {
            return;
        }
        rows += fresh.input().size();
        Batch prepared = state.intake.prepare(fresh);
        if (!undoable) {
            state.intake.requireKey();
        }
        Encoder record = durable ? RecordKind.ROWS.begin() : null;
        if (record != null) {
            record.writeLong(now);
            record.writeAll(newIdentities.subList(firstNew, newIdentities.size()), identity -> identity.write(record));
        }
        for (int row = 0; row < prepared.size(); row++) {
            Batch one = prepared.row(row);
            state.groups.add(record == null ? one : Batches.writeReadable(one, record), now, undoable, finish);
            state.groups.requireRoom(openBefore);
        }
        if (record != null) {
            records.add(record.toBytes());
        }
    }

    private Plan.Ahead withoutDuplicates(Plan.Ahead ahead) {
        Batch input = ahead.input();
        @Nullable Identity[] identities = identify.of(input, message);
        int[] fresh = new int[input.size()];
        int count = 0;
        for (int row = 0; row < fresh.length; row++) {
            Identity identity = identities[row];
            if (identity == null || (state.identities.add(identity, now) && newIdentities.add(identity))) {
                fresh[count++] = row;
            }
        }
        duplicates += fresh.length - count;
        return count == fresh.length ? ahead : new Plan.Ahead(input.select(Arrays.copyOf(fresh, count)), null);
    }
}
