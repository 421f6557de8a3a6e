package io.aggkit.live;

import io.aggkit.operator.LivePlan;
import io.aggkit.operator.Option;
import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Envelope;
import io.aggkit.value.Input;
import io.aggkit.value.Key;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Works out the identities of a message's rows. */
public final class RowIdentities {
    private static final long BY_MESSAGE_ID = -1;

    private final LivePlan plan;
    private final boolean batches;
    private final int envelopeSlot;

    public RowIdentities(LivePlan plan) {
        this.plan = plan;
        this.batches = plan.plan().definition().flag(Option.BATCH, false);
        this.envelopeSlot = plan.plan().projection().inputs().indexOf(Input.Whole.ENVELOPE);
    }

    /** For each row of an input batch, its identity, or null if it has none. */
    public @Nullable Identity[] of(Batch input, Envelope message) {
        @Nullable Identity[] identities = new Identity[input.size()];
        Column ids = plan.messageIds(input);
        Provenance shared = Provenance.of(message);
        for (int row = 0; row < identities.length; row++) {
            Object id = ids == null ? null : ids.get(row);
            // A message inside a batch is itself, whichever batch it comes in the next time.
            Provenance own =
                    batches && input.column(envelopeSlot).get(row) instanceof Envelope inner && inner != message
                            ? Provenance.of(inner)
                            : Provenance.NONE;
            identities[row] = own.source() != null
                    ? identity(id, own, 0, input)
                    : identity(id, shared, batches ? input.origin().row(row) : 0, input);
        }
        return identities;
    }

    /** @param placeInBatch from 1; 0 outside a batch */
    private static @Nullable Identity identity(
            @Nullable Object id, Provenance provenance, long placeInBatch, Batch input) {
        String source = provenance.source();
        byte[] name = id != null
                ? Key.of(id, input.conventions()).toBytes()
                : source == null ? null : source.getBytes(StandardCharsets.UTF_8);
        if (name == null) {
            return null;
        }
        LongArrayList numbers = LongArrayList.of(id != null ? BY_MESSAGE_ID : provenance.position());
        numbers.addAll(provenance.places());
        if (placeInBatch > 0) {
            numbers.add(placeInBatch);
        }
        return Identity.of(name, numbers.toLongArray());
    }
}
