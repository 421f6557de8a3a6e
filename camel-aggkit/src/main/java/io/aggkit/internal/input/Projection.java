package io.aggkit.internal.input;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.column.Original;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.SourceFile;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Conventions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the columns that a definition reads out of rows of any {@link Shape}.
 *
 * @param file the one that is being read
 * @param keepsBadRows whether they are set aside. A scan then puts a blank row for a record that it cannot parse, and
 *     notes it with {@link BatchFindings#noteUnreadable}.
 */
public record Projection(
        List<Input> inputs,
        Conventions conventions,
        @Nullable SourceFile file,
        boolean keepsBadRows) {
    /** How far below a row the names of its fields are gathered, for suggestions. */
    public static final int NESTED_NAMES_DEPTH = 3;

    private static final Pattern POINT_OR_THOUSANDS = Pattern.compile("\\D{0,3}[1-9]\\d{0,2}\\.\\d{3}\\D{0,3}");

    public Projection(List<Input> inputs, Conventions conventions) {
        this(inputs, conventions, null, false);
    }

    public Projection with(Conventions others) {
        return new Projection(inputs, others, file, keepsBadRows);
    }

    public Projection of(@Nullable SourceFile source) {
        return new Projection(inputs, conventions, source, keepsBadRows);
    }

    public Projection keepingBadRows(boolean keeps) {
        return new Projection(inputs, conventions, file, keeps);
    }

    /** Whether a scan has to give all columns. One whose {@link Origin} keeps the text asks {@link #usesWholeRow}. */
    public boolean readsWholeRow() {
        return keepsBadRows || usesWholeRow();
    }

    public boolean usesWholeRow() {
        return inputs.contains(Input.Whole.ROW);
    }

    public boolean readsHeaders() {
        return inputs.stream().anyMatch(input -> input instanceof Input.Header || input == Input.Whole.FILE_NAME);
    }

    public boolean readsNamedColumns() {
        return fields().stream().anyMatch(Input.Field::isNamed);
    }

    public List<Input.Field> fields() {
        return inputs.stream()
                .filter(Input.Field.class::isInstance)
                .map(Input.Field.class::cast)
                .filter(field -> field.unnested() == 0)
                .toList();
    }

    /** The names of the columns in use. */
    public List<String> names() {
        return fields().stream().map(Input.Field::name).toList();
    }

    /** Shows a batch to the opening rows of its input. A later step may ask about a column that this one only passed on. */
    public void addToOpening(Batch batch) {
        conventions.opening().add(batch.size(), name -> {
            int slot = IntStream.range(0, inputs.size())
                    .filter(place -> inputs.get(place) instanceof Input.Field field
                            && field.name().equals(name))
                    .findFirst()
                    .orElse(inputs.indexOf(Input.Whole.ROW));
            Column values = slot < 0 ? ObjectColumn.repeat(null, 0) : batch.column(slot);
            if (name != null && slot >= 0 && inputs.get(slot) == Input.Whole.ROW) {
                values = FieldReader.valuesOf(List.of(name.split("\\.", -1)), values, Conventions.DEFAULT);
            }
            return new ColumnList(values);
        });
    }

    /** Projects Java objects. Takes the array over. */
    public Batch project(@Nullable Object[] rows, Envelope envelope, Origin origin) {
        Column envelopes = null;
        Class<?> plain = String.class;
        for (int row = 0; row < rows.length; row++) {
            Object item = rows[row];
            if (item == null || item.getClass() == plain || Shape.isUsualMap(item)) {
                continue;
            }
            if (item instanceof Envelope own) {
                envelopes = envelopes == null ? ObjectColumn.of(rows.clone()) : envelopes;
                rows[row] = own.body();
            } else {
                plain = item.getClass();
            }
        }
        return project(ObjectColumn.of(rows), envelopes, envelope, origin);
    }

    public Batch project(Column rows, Envelope envelope, Origin origin) {
        return project(rows, null, envelope, origin);
    }

    public Batch project(Column rows, @Nullable Column envelopes, Envelope shared, Origin origin) {
        int size = rows.size();
        BatchFindings findings = new BatchFindings(inputs.size());
        @Nullable Column[] columns = new Column[inputs.size()];
        IntFunction<Envelope> envelopeOf =
                row -> envelopes != null && envelopes.get(row) instanceof Envelope own ? own : shared;
        for (int slot = 0; slot < columns.length; slot++) {
            Input input = inputs.get(slot);
            if (input instanceof Input.OptionalField optional
                    && optional.field().unnested() == 0) {
                columns[slot] = FieldReader.valuesOf(optional.field().path(), rows, conventions);
            } else if (input == Input.Whole.NOW) {
                columns[slot] = ObjectColumn.repeat(conventions.occasion().now(), size);
            } else if (input instanceof Input.Field field && field.unnested() == 0) {
                FieldReader reader = new FieldReader(field, conventions, findings);
                columns[slot] = reader.read(rows);
                findings.sight(slot, reader.sighting());
                findings.lacksColumn |= !findings.has(slot);
            } else if (input instanceof Input.Header header) {
                columns[slot] = envelopes == null
                        ? ObjectColumn.repeat(conventions.clean(shared.header(header.name())), size)
                        : ObjectColumn.of(
                                size,
                                row -> conventions.clean(envelopeOf.apply(row).header(header.name())));
            } else if (input == Input.Whole.FILE_NAME) {
                columns[slot] = envelopes == null
                        ? ObjectColumn.repeat(
                                file == null ? shared.fileName() : SourceFile.withoutFolder(file.name()), size)
                        : ObjectColumn.of(size, row -> envelopeOf.apply(row).fileName());
            } else if (input == Input.Whole.ENVELOPE) {
                columns[slot] = ObjectColumn.of(size, envelopeOf::apply);
            } else if (input == Input.Whole.ROW) {
                columns[slot] = rows instanceof RowColumn table
                        ? (file == null ? table : file.respelled(table))
                        : ObjectColumn.of(size, row -> clean(rows.get(row)));
            }
        }
        for (int row = 0; findings.lacksColumn && row < size; row++) {
            Object value = rows.get(row);
            noteNames("", value, findings, row == 0 ? NESTED_NAMES_DEPTH : 0);
        }
        Origin kept = keepsBadRows
                ? origin.keeping(
                        row -> originalOf(origin.original(row), envelopes == null ? rows : envelopes, row, shared))
                : origin;
        return new Batch(size, columns, file == null ? kept : kept.in(file), conventions, findings);
    }

    private static Original originalOf(@Nullable Original text, Column items, int row, Envelope shared) {
        if (text != null) {
            return new Original(text.body(), text.csvHeader(), shared);
        }
        Object item = items.get(row);
        return item instanceof Envelope own ? new Original(own.body(), null, own) : new Original(item, null, shared);
    }

    private static void noteNames(String parent, @Nullable Object row, BatchFindings findings, int depth) {
        Shape.of(row).forEach(row, (name, cell) -> {
            findings.name(parent + name);
            if (depth > 0 && (cell instanceof Map || cell instanceof Record)) {
                noteNames(parent + name + ".", cell, findings, depth - 1);
            }
        });
    }

    /**
     * For rows that are read only later, apart from their input.
     *
     * @throws AggkitException if a value of the batch would then mean something else
     */
    public void requireSameMeaning(Batch batch) {
        Conventions own = batch.conventions();
        if (!own.dates().zone().equals(conventions.dates().zone())) {
            throw new AggkitException(
                    "The step before has timeZone=" + own.dates().zone() + ". Set it on this step too");
        }
        for (int slot = 0;
                conventions.decimalMark() == Conventions.UNDECLARED && !own.equals(conventions) && slot < inputs.size();
                slot++) {
            for (int row = 0; inputs.get(slot) instanceof Input.Field field && row < batch.size(); row++) {
                if (batch.column(slot).get(row) instanceof String text
                        && POINT_OR_THOUSANDS.matcher(text).matches()
                        && (own.decimalMark() == ','
                                || (own.decimalMark() != '.' && !own.opening().readsPointsPlainly(field.name())))) {
                    throw batch.badInput(
                            row,
                            field.name(),
                            text,
                            "may hold a thousands separator. Set decimalMark to . or , on this step");
                }
            }
        }
    }

    /** A map's missing values come out as null. Records and beans are the user's own, and pass as they are. */
    private @Nullable Object clean(@Nullable Object row) {
        if (row instanceof Map<?, ?> map) {
            for (Object value : map.values()) {
                if (value != null && conventions.clean(value) == null) {
                    Map<Object, @Nullable Object> cleaned = new LinkedHashMap<>();
                    map.forEach((name, cell) -> cleaned.put(name, conventions.clean(cell)));
                    return cleaned;
                }
            }
        }
        return row;
    }
}
