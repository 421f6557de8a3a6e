package io.aggkit.internal.identity;

import io.aggkit.internal.codec.StoredHeaders;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.plan.LivePlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Works out the ids of a message's rows. */
public final class RowIdentities {
    private final LivePlan plan;
    private final boolean batches;

    public RowIdentities(LivePlan plan) {
        this.plan = plan;
        this.batches = plan.takesManyRows();
    }

    /** @param withFormatOne whether identities of format 1 may still be stored */
    public OfMessage of(Envelope message, boolean withFormatOne) {
        return new OfMessage(message, withFormatOne);
    }

    public final class OfMessage {
        private final Envelope message;
        private final boolean withFormatOne;
        private @Nullable Provenance shared;
        private @Nullable Envelope lastMember;
        private long itemsOfMember;

        private OfMessage(Envelope message, boolean withFormatOne) {
            this.message = message;
            this.withFormatOne = withFormatOne;
            this.shared = message instanceof Provenance.Known known ? known.provenance() : null;
        }

        /**
         * For each row of an input batch its id, or null if it has none.
         *
         * @param laneOf see {@link RowId#of}
         */
        public @Nullable RowId[] ids(Batch input, IntUnaryOperator laneOf) {
            @Nullable RowId[] ids = new RowId[input.size()];
            Column names = plan.messageIds(input);
            names = names != null && RejectedRow.isSentAgain(message) ? null : names;
            long[] values = null;
            for (int row = 0; row < ids.length; row++) {
                Object id = names == null ? null : names.get(row);
                Envelope member = plan.memberAt(input, row, message);
                // A record in a batch is itself, whichever batch it comes in the next time.
                Provenance own = member == null ? null : provenanceOf(member);
                if (id == null && own == null && (shared == null || shared.origin() == null)) {
                    continue;
                }
                shared = shared != null ? shared : Provenance.of(null, 0);
                values = values != null ? values : plan.valuesRead().digests(input);
                Provenance send = own != null ? own : shared;
                long placeInBatch = own != null
                        ? nextItemOf(member)
                        : batches ? input.origin().row(row) : 0;
                RowId.Name name = id == null
                        ? null
                        : new RowId.Name(
                                StoredKey.ofValue(id, input.conventions()).toBytes(),
                                !batches || member != null || plan.idReadsRow());
                RowId made = RowId.of(send, name, laneOf.applyAsInt(row), placeInBatch, values[row]);
                ids[row] = made != null && withFormatOne ? made.withFormatOne(send, name, placeInBatch) : made;
            }
            return ids;
        }

        /** From 1; 0 for a message that is one row. */
        @SuppressWarnings("ReferenceEquality")
        private long nextItemOf(@Nullable Envelope member) {
            itemsOfMember = member == lastMember ? itemsOfMember + 1 : 1;
            lastMember = member;
            return plan.unnests() ? itemsOfMember : 0;
        }

        private @Nullable Provenance provenanceOf(Envelope member) {
            if (member instanceof Provenance.Known known && known.provenance() != null) {
                return known.provenance();
            }
            return message instanceof Provenance.Known batch ? batch.provenanceOf(member) : null;
        }

        /** What is kept of a row if it is rejected: all of it if that is at hand, else the columns that the step reads. */
        public RejectedRow.Content contentOf(Body source, Batch input, int row) {
            Envelope member = plan.memberAt(input, row, message);
            Envelope own = plan.unnests() ? null : member != null ? member : batches ? null : message;
            Object body =
                    own instanceof Provenance.Known known ? known.bodyToKeep() : own == null ? null : source.body();
            if (own == null
                    && !plan.unnests()
                    && source.body() instanceof List<?> rows
                    && rows instanceof RandomAccess) {
                body = rows.get((int) input.origin().row(row) - 1);
            }
            Map<String, @Nullable Object> columns = new LinkedHashMap<>();
            Map<String, @Nullable Object> headers = new LinkedHashMap<>();
            List<Input> inputs = plan.plan().projection().inputs();
            for (int slot = 0; slot < inputs.size(); slot++) {
                if (inputs.get(slot) instanceof Input.Header header
                        && header.name().equals(Envelope.ALL_HEADERS)) {
                    headers.putAll(StoredHeaders.read(input.column(slot).get(row) instanceof byte[] all ? all : null));
                } else if (inputs.get(slot) instanceof Input.Header header) {
                    headers.put(header.name(), input.column(slot).get(row));
                } else if (body == null && inputs.get(slot) instanceof Input.Field field) {
                    columns.put(field.name(), input.column(slot).get(row));
                } else if (body == null && inputs.get(slot) == Input.Whole.ROW) {
                    body = input.column(slot).get(row);
                }
            }
            return new RejectedRow.Content(body != null ? body : columns, headers);
        }
    }
}
