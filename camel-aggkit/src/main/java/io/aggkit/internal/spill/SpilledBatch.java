package io.aggkit.internal.spill;

import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.InputLedger;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import java.util.stream.IntStream;

/** A batch in a temporary file. */
record SpilledBatch(
        SpillFile file, long start, int length, int size, List<Object> references, Conventions conventions) {
    static SpilledBatch write(Batch batch, SpillFile file, Workspace space) {
        SpilledValues.Writer values = new SpilledValues.Writer(space);
        Encoder out = values.out.expecting(space.blockBytes());
        long[] rows = InputLedger.numbersOf(batch);
        out.writeBoolean(rows != null);
        if (rows != null) {
            out.writePacked(rows, rows.length);
        }
        out.writeLong(batch.width());
        for (int slot = 0; slot < batch.width(); slot++) {
            SpilledColumns.write(batch.column(slot), values);
        }
        return new SpilledBatch(
                file,
                file.append(out.view()),
                out.size(),
                batch.size(),
                List.copyOf(values.references),
                batch.conventions());
    }

    Batch read(InputLedger ledger) {
        SpilledValues.Reader values = new SpilledValues.Reader(file.read(start, length), references);
        long[] rows = values.in.readBoolean() ? values.in.readPacked(size) : null;
        return ledger.batchOf(
                size, rows, conventions, SpilledColumns.readAll((int) values.in.readLong(), size, values));
    }

    /** Cuts a batch into pieces of about the size that is read at once. */
    static List<Batch> cut(Batch batch, long bytes, Workspace space) {
        int pieces = (int) Math.max(1, Math.min(batch.size(), bytes / space.blockBytes()));
        return IntStream.range(0, pieces)
                .mapToObj(piece -> batch.range(
                        (int) ((long) batch.size() * piece / pieces), (int) (batch.size() * (piece + 1L) / pieces)))
                .toList();
    }
}
