package io.aggkit.internal.codec;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The stored form of batches, such as prepared rows. */
public final class StoredBatches {
    private enum Form {
        VALUES,
        VERBATIM,
        NUMBERS,
        /** Keys as format 1 spelled them. */
        KEYS,
        KEYS_BY_INSTANT
    }

    private StoredBatches() {}

    public static void write(Batch batch, Encoder out) {
        out.writeLong(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            out.writeLong(batch.origin().row(row));
        }
        out.writeLong(batch.width());
        for (int slot = 0; slot < batch.width(); slot++) {
            write(batch.column(slot), out);
        }
    }

    private static void write(Column column, Encoder out) {
        if (column instanceof Keys keys) {
            out.writeLong((keys.byInstant ? Form.KEYS_BY_INSTANT : Form.KEYS).ordinal());
            out.writeLong(keys.width());
            for (int part = 0; part < keys.width(); part++) {
                write(keys.part(part), out);
            }
            return;
        }
        Form form = column instanceof NumberColumn ? Form.NUMBERS : column.isVerbatim() ? Form.VERBATIM : Form.VALUES;
        out.writeLong(form.ordinal());
        for (int row = 0; row < column.size(); row++) {
            out.writeValue(column.get(row));
        }
    }

    public static Batch read(Decoder in, Conventions conventions) {
        long[] rows = new long[in.readCount()];
        Arrays.setAll(rows, row -> in.readLong());
        return new Batch(
                rows.length,
                readColumns(in, rows.length, conventions, true),
                index -> rows[index],
                conventions,
                new BatchFindings(0));
    }

    private static Column[] readColumns(Decoder in, int size, Conventions conventions, boolean outermost) {
        Column[] columns = new Column[in.readCount()];
        for (int slot = 0; slot < columns.length; slot++) {
            Form form = Form.values()[in.readBelow(outermost ? Form.values().length : Form.KEYS.ordinal())];
            if (form == Form.KEYS || form == Form.KEYS_BY_INSTANT) {
                columns[slot] = new Keys(
                        size, conventions, form == Form.KEYS_BY_INSTANT, readColumns(in, size, conventions, false));
            } else {
                ObjectColumn values = ObjectColumn.of(size, row -> in.readValue());
                columns[slot] = form == Form.NUMBERS
                        ? values.readNumbers(conventions)
                        : form == Form.VERBATIM ? values.verbatim() : values;
                in.require(!(columns[slot] instanceof NumberColumn numbers && numbers.hasWords()));
            }
        }
        return columns;
    }

    /** The batch as it will be read, so that one that cannot be read fails now, and a later change to a value does not show. */
    public static Batch readable(Batch batch) {
        for (int slot = 0; slot < batch.width(); slot++) {
            if (!isPlain(batch.column(slot))) {
                Encoder out = new Encoder();
                write(batch, out);
                return read(out.decoderFrom(0), batch.conventions());
            }
        }
        return batch;
    }

    private static boolean isPlain(Column column) {
        if (column instanceof Keys keys) {
            return IntStream.range(0, keys.width()).allMatch(part -> isPlain(keys.part(part)));
        }
        for (int row = 0;
                !(column instanceof NumberColumn || column instanceof TextColumn) && row < column.size();
                row++) {
            Object value = column.get(row);
            if (value != null
                    && !(value instanceof String
                            || value instanceof Long
                            || value instanceof Integer
                            || value instanceof BigDecimal
                            || value instanceof Boolean)) {
                return false;
            }
        }
        return true;
    }
}
