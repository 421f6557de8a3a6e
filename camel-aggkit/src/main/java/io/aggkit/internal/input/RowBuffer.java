package io.aggkit.internal.input;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the values of messages that are one object each, so that they can be worked on as a batch. It is used again and again. */
public final class RowBuffer {
    private static final int FIRST_ROWS = 16;

    private final List<Input> inputs;
    private final Conventions conventions;
    private final @Nullable FieldReader[] readers;

    /** Row after row. */
    private @Nullable Object[] values;

    private int size;

    /** @param projection reads only columns and headers */
    public RowBuffer(Projection projection) {
        this.inputs = projection.inputs();
        this.conventions = projection.conventions();
        this.readers = new FieldReader[inputs.size()];
        for (int slot = 0; slot < readers.length; slot++) {
            readers[slot] = inputs.get(slot) instanceof Input.Field field
                    ? new FieldReader(field, conventions, new BatchFindings(0))
                    : null;
        }
        this.values = new Object[FIRST_ROWS * readers.length];
    }

    public static boolean canRead(Body message) {
        return Shape.isUsualMap(message.body())
                || (message.body() instanceof Record && !(message.body() instanceof Envelope));
    }

    public int width() {
        return readers.length;
    }

    public int size() {
        return size;
    }

    /** Reads a value of the next row, which is part of the batch only after {@link #keep}. */
    public @Nullable Object read(int slot, Body message) {
        FieldReader reader = readers[slot];
        Object value = reader != null
                ? reader.valueOf(message.body())
                : inputs.get(slot) instanceof Input.Header header
                        ? conventions.clean(message.envelope().header(header.name()))
                        : null;
        values[size * readers.length + slot] = value;
        return value;
    }

    public void keep() {
        if (++size * readers.length == values.length) {
            values = Arrays.copyOf(values, 2 * values.length);
        }
    }

    /** Its rows, which count as having all columns. */
    public Batch toBatch(long rowsBefore) {
        Column[] columns = new Column[readers.length];
        BatchFindings findings = new BatchFindings(columns.length);
        for (int slot = 0; slot < columns.length; slot++) {
            @Nullable Object[] own = new Object[size];
            for (int row = 0; row < size; row++) {
                own[row] = values[row * columns.length + slot];
            }
            columns[slot] = ObjectColumn.of(own);
            findings.sight(slot, BatchFindings.FOUND);
        }
        return new Batch(size, columns, Origin.after(rowsBefore), conventions, findings);
    }

    public void clear() {
        Arrays.fill(values, 0, size * readers.length, null);
        size = 0;
    }
}
