package io.aggkit.internal.spill;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.DoubleColumn;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Repeated;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.column.TimeColumn;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The form of columns in a temporary file. Only this process reads it, so it may change freely. */
final class SpilledColumns {
    private enum Form {
        TEXTS,
        NUMBERS,
        DOUBLES,
        TIMES,
        PLAIN_KEYS,
        KEYS,
        ROWS,
        REPEATED,
        VALUES,
        VERBATIM
    }

    private static final Form[] FORMS = Form.values();

    private SpilledColumns() {}

    static void write(Column column, SpilledValues.Writer values) {
        Encoder out = values.out;
        Form form = formOf(column);
        out.writeLong(form.ordinal());
        int size = column.size();
        switch (form) {
            case TEXTS -> out.writeTexts((TextColumn) column);
            case NUMBERS -> {
                out.writePacked(((NumberColumn) column).allUnscaled(), size);
                byte[] scales = ((NumberColumn) column).allScales();
                boolean isEven = size > 0 && Arrays.equals(scales, 0, size - 1, scales, 1, size);
                out.writeBytes(isEven ? new byte[] {scales[0]} : scales);
            }
            case DOUBLES -> {
                for (int row = 0; row < size; row++) {
                    out.writeHash(Double.doubleToRawLongBits(((DoubleColumn) column).at(row)));
                }
            }
            case TIMES -> {
                values.refer(((TimeColumn) column).kind());
                write(((TimeColumn) column).seconds(), values);
            }
            case PLAIN_KEYS -> writePlain((Keys) column, values);
            case KEYS -> {
                Keys keys = (Keys) column;
                values.refer(keys.conventions());
                out.writeLong(keys.width());
                IntStream.range(0, keys.width())
                        .forEach(part -> write(keys.part(part).compact(), values));
            }
            case ROWS -> {
                RowColumn rows = (RowColumn) column;
                values.refer(rows.schema());
                IntStream.range(0, rows.schema().names().size()).forEach(place -> write(rows.column(place), values));
            }
            case REPEATED -> values.write(column.get(0));
            default -> {
                for (int row = 0; row < size; row++) {
                    values.write(column.get(row));
                }
            }
        }
    }

    private static Form formOf(Column column) {
        if (column instanceof Keys keys) {
            return keys.isPlain ? Form.PLAIN_KEYS : Form.KEYS;
        }
        if (column instanceof NumberColumn numbers) {
            return numbers.isPlain() ? Form.NUMBERS : Form.VALUES;
        }
        if (column instanceof TextColumn || column instanceof RowColumn) {
            return column instanceof TextColumn ? Form.TEXTS : Form.ROWS;
        }
        if (column instanceof DoubleColumn || column instanceof TimeColumn) {
            return column instanceof DoubleColumn ? Form.DOUBLES : Form.TIMES;
        }
        return column instanceof Repeated ? Form.REPEATED : column.isVerbatim() ? Form.VERBATIM : Form.VALUES;
    }

    private static void writePlain(Keys keys, SpilledValues.Writer values) {
        values.refer(keys.conventions());
        values.out.writeLong(keys.width());
        int[] starts = keys.starts();
        long[] lengths = new long[keys.size()];
        Arrays.setAll(lengths, row -> starts[row + 1] - starts[row]);
        values.out.writePacked(lengths, lengths.length);
        values.out.writePacked(keys.words(), starts[keys.size()]);
    }

    static Column read(int size, SpilledValues.Reader values) {
        Decoder in = values.in;
        Form form = FORMS[in.readBelow(FORMS.length)];
        return switch (form) {
            case TEXTS -> in.readTexts(size);
            case NUMBERS -> {
                long[] unscaled = in.readPacked(size);
                byte[] written = in.readBytes();
                byte[] scales = written.length == size ? written : new byte[size];
                if (written.length < size) {
                    Arrays.fill(scales, written[0]);
                }
                yield new NumberColumn(unscaled, scales);
            }
            case DOUBLES -> DoubleColumn.of(size, row -> Double.longBitsToDouble(in.readHash()));
            case TIMES -> new TimeColumn(values.referred(TimeColumn.Kind.class), (NumberColumn) read(size, values));
            case PLAIN_KEYS -> readPlainKeys(size, values);
            case KEYS -> new Keys(size, values.referred(Conventions.class), readAll((int) in.readLong(), size, values));
            case ROWS -> {
                Schema schema = values.referred(Schema.class);
                yield new RowColumn(schema, List.of(readAll(schema.names().size(), size, values)), size);
            }
            case REPEATED -> new Repeated(values.read(), size);
            case VALUES -> ObjectColumn.of(size, row -> values.read());
            case VERBATIM -> ObjectColumn.of(size, row -> values.read()).verbatim();
        };
    }

    static Column[] readAll(int count, int size, SpilledValues.Reader values) {
        Column[] columns = new Column[count];
        Arrays.setAll(columns, place -> read(size, values));
        return columns;
    }

    private static Keys readPlainKeys(int size, SpilledValues.Reader values) {
        Conventions conventions = values.referred(Conventions.class);
        int width = (int) values.in.readLong();
        long[] lengths = values.in.readPacked(size);
        int[] starts = new int[size + 1];
        for (int row = 0; row < size; row++) {
            starts[row + 1] = starts[row] + (int) lengths[row];
        }
        return Keys.ofWords(values.in.readPacked(starts[size]), starts, width, conventions);
    }
}
