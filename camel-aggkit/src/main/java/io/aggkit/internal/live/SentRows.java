package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.identity.RowIds;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way from the process that took them to the one that has their groups: prepared, or as they were read
 * if their layout {@linkplain StateLayout#hasPositions has positions}.
 *
 * @param formatOne the identities of a record that format 1 wrote
 * @param originals what is kept of each row if it is rejected; empty where that was left behind
 * @param shown the columns and currencies that they may be the first to show
 */
public record SentRows(
        Batch batch,
        List<@Nullable RowId> ids,
        List<@Nullable Identity> formatOne,
        List<byte[]> originals,
        List<String> shown) {
    /** Reads what a {@link RowSender} wrote. */
    public static SentRows read(Decoder in, Conventions conventions) {
        return read(in, conventions, in.readTexts(), false);
    }

    public static SentRows readFormatOne(Decoder in, Conventions conventions) {
        return read(in, conventions, List.of(), true);
    }

    private static SentRows read(Decoder in, Conventions conventions, List<String> shown, boolean isFormatOne) {
        SentRows rows = new SentRows(
                StoredBatches.read(in, conventions), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), shown);
        RowIds.Reader ids = new RowIds.Reader(in);
        for (int row = 0; row < rows.batch.size(); row++) {
            boolean hasId = in.readBoolean();
            rows.ids.add(hasId && !isFormatOne ? ids.read() : null);
            rows.formatOne.add(hasId && isFormatOne ? Identity.readFormatOne(in) : null);
            rows.originals.add(isFormatOne ? new byte[0] : in.readBytes());
        }
        return rows;
    }

    RejectedRow.Content contentOf(int row) {
        byte[] original = originals.get(row);
        return original.length == 0 ? valuesOf(batch.row(row)) : RejectedRow.Content.read(new Decoder(original));
    }

    /** All that is left of a row that travelled without its original: its keys and the arguments of its aggregates. */
    public static RejectedRow.Content valuesOf(Batch row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int slot = 0; slot < row.width(); slot++) {
            if (row.column(slot) instanceof Keys keys) {
                values.addAll(keys.tuple(0));
            } else {
                Object value = row.column(slot).get(0);
                values.add(value instanceof Rank rank ? rank.value() : value);
            }
        }
        return new RejectedRow.Content(values, Map.of());
    }

    /** The id of a rejected row that has no other, by the record that it came in. */
    static String idAt(String place, int row) {
        return UUID.nameUUIDFromBytes((place + row).getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}
