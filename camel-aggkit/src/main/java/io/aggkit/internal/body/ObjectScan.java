package io.aggkit.internal.body;

import io.aggkit.internal.column.Origin;
import io.aggkit.internal.column.Original;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.input.Snapshots;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.stage.InputBatch;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a body of Java objects. */
final class ObjectScan implements Scan {

    private static final int FIRST_BATCH_ROWS = 16;

    private final Iterator<?> items;
    private final Object body;
    private final Projection projection;
    private final Envelope envelope;
    private final boolean inMemory;
    private int batchRows = FIRST_BATCH_ROWS;
    private long rows;
    private long rowsRead;
    private @Nullable Object firstRow;
    private boolean reusesRow;

    ObjectScan(Iterator<?> items, Object body, Projection projection, Envelope envelope, long rowsBefore) {
        this.items = items;
        this.inMemory = body instanceof Collection || body instanceof Object[];
        this.body = body;
        this.projection = projection;
        this.envelope = envelope;
        this.rows = rowsBefore;
    }

    @Override
    public @Nullable InputBatch next() {
        if (!items.hasNext()) {
            return null;
        }
        @Nullable Object[] batch = new Object[inMemory || (rowsRead > 1 && !reusesRow) ? batchRows : 1];
        int size = 0;
        do {
            batch[size++] = items.next();
        } while (size < batch.length && items.hasNext());
        // A cursor may give one object again and again, with new contents. Each row is then read before the next.
        reusesRow |= !inMemory && rowsRead == 1 && batch[0] == firstRow;
        firstRow = rowsRead == 0 ? batch[0] : null;
        if (!inMemory && (reusesRow || rowsRead == 0)) {
            batch[0] = Snapshots.of(batch[0]);
        }
        rowsRead += size;
        Origin origin = Origin.after(rows);
        if (projection.keepsBadRows() && !inMemory && size == 1 && mayChange(batch[0])) {
            // The object may have other contents by the time that it turns out to be bad.
            Map<String, @Nullable Object> cells = new LinkedHashMap<>();
            Shape.of(batch[0]).forEach(batch[0], cells::put);
            origin = origin.keeping(row -> new Original(cells, null, envelope));
        }
        rows += size;
        batchRows = Math.min(BATCH_ROWS, batchRows * 4);
        return new InputBatch(
                projection.project(size < batch.length ? Arrays.copyOf(batch, size) : batch, envelope, origin), null);
    }

    private boolean mayChange(@Nullable Object row) {
        return row instanceof Map || (reusesRow && !Shape.of(row).isSingleValue());
    }

    boolean isInMemory() {
        return inMemory;
    }

    @Override
    public void close() {
        Utf8.close(body);
    }
}
