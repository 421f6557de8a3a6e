package io.aggkit.rows;

import io.aggkit.operator.Plan;
import io.aggkit.value.Envelope;
import io.aggkit.value.Origin;
import io.aggkit.value.Projection;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The rows of a body of Java objects. */
final class ObjectScan implements Scan {
    static final int BATCH_ROWS = 512;
    private static final int FIRST_BATCH_ROWS = 16;

    private final Iterator<?> items;
    private final @Nullable AutoCloseable resource;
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
        this.resource = body instanceof AutoCloseable closeable ? closeable : null;
        this.projection = projection;
        this.envelope = envelope;
        this.rows = rowsBefore;
    }

    @Override
    public Plan.@Nullable Ahead next() {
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
        rowsRead += size;
        Origin origin = Origin.after(rows);
        rows += size;
        batchRows = Math.min(BATCH_ROWS, batchRows * 4);
        return new Plan.Ahead(
                projection.project(size < batch.length ? Arrays.copyOf(batch, size) : batch, envelope, origin), null);
    }

    boolean isInMemory() {
        return inMemory;
    }

    @Override
    public void close() {
        if (resource != null) {
            Utf8.close(resource);
        }
    }
}
