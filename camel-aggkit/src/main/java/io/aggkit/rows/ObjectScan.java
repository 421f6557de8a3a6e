package io.aggkit.rows;

import io.aggkit.operator.Plan;
import io.aggkit.value.Envelope;
import io.aggkit.value.Origin;
import io.aggkit.value.Projection;
import java.util.Arrays;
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
    private int batchRows = FIRST_BATCH_ROWS;
    private long rows;

    ObjectScan(Iterator<?> items, Object body, Projection projection, Envelope envelope, long rowsBefore) {
        this.items = items;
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
        @Nullable Object[] batch = new Object[batchRows];
        int size = 0;
        do {
            batch[size++] = items.next();
        } while (size < batch.length && items.hasNext());
        Origin origin = Origin.after(rows);
        rows += size;
        batchRows = Math.min(BATCH_ROWS, batchRows * 4);
        return new Plan.Ahead(
                projection.project(size < batch.length ? Arrays.copyOf(batch, size) : batch, envelope, origin), null);
    }

    @Override
    public void close() {
        if (resource != null) {
            Utf8.close(resource);
        }
    }
}
