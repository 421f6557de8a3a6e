package io.aggkit.internal.input;

import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Row;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.object.TextWithAttributes;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one column, perhaps a nested one, from many rows, and notes whether any had it. */
public final class FieldReader {
    private final Input.Field field;
    private final Conventions conventions;
    private final BatchFindings findings;
    private final Lookup whole;
    private final List<Lookup> steps;
    private int sighting;

    public FieldReader(Input.Field field, Conventions conventions, BatchFindings findings) {
        this.findings = findings;
        this.field = field;
        this.conventions = conventions;
        this.whole = new Lookup(field.name());
        this.steps = field.path().size() == 1
                ? List.of()
                : field.path().stream().map(Lookup::new).toList();
    }

    /** Missing for the rows that lack it. */
    public static Column valuesOf(List<String> path, Column rows, Conventions conventions) {
        return new FieldReader(Input.Field.of(path), conventions, new BatchFindings(0)).read(rows);
    }

    public int sighting() {
        return sighting;
    }

    public Column read(Column rows) {
        if (rows instanceof RowColumn table) {
            int place = Names.indexOf(field.name(), table.schema().names());
            if (place >= 0) {
                sighting = BatchFindings.FOUND;
                return table.column(place);
            }
            place = steps.isEmpty()
                    ? -1
                    : Names.indexOf(field.path().get(0), table.schema().names());
            if (place >= 0) {
                Column parents = table.column(place);
                return ObjectColumn.of(rows.size(), row -> nested(parents.get(row), 1));
            }
            if (steps.isEmpty()) {
                sighting = rows.size() == 0 ? 0 : BatchFindings.LACKING;
                return ObjectColumn.repeat(null, rows.size());
            }
        }
        @Nullable Object[] values = new Object[rows.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = valueOf(rows.get(row));
        }
        return ObjectColumn.of(values);
    }

    public @Nullable Object valueOf(@Nullable Object row) {
        if (row == null) {
            sighting |= BatchFindings.NULL_PARENT;
            noteUnnamed(null);
            return null;
        }
        Object value = whole.in(row);
        if (value == Shape.ABSENT) {
            noteUnnamed(row);
            return nested(row, 0);
        }
        sighting |= BatchFindings.FOUND;
        if (value == row && row instanceof String line) {
            // A blank line of a log is a value.
            return conventions.isMarker(line) ? null : line;
        }
        return conventions.clean(TextWithAttributes.textOf(value));
    }

    private void noteUnnamed(@Nullable Object row) {
        if (findings.unnamedRow != null || Shape.isUsualMap(row) || !field.isNamed()) {
            return;
        }
        Shape shape = Shape.of(row);
        String lack = ", which has no column " + Values.quote(field.name()) + ". ";
        if (shape.isList()) {
            findings.unnamedRow = "A row is a list" + lack + "To read each of its items as a row, set batch=true";
        } else if (shape.isSingleValue()) {
            boolean isText = row instanceof CharSequence || row instanceof byte[];
            findings.unnamedRow = "A row is " + (isText ? "text" : row == null ? "null" : Values.quote(row)) + lack
                    + "Send a map or an object, or set format to read text";
        }
    }

    private @Nullable Object nested(@Nullable Object start, int firstStep) {
        Object value = start;
        for (int depth = firstStep; depth < steps.size(); depth++) {
            if (value == null) {
                sighting |= BatchFindings.NULL_PARENT;
                return null;
            }
            Object parent = value;
            value = steps.get(depth).in(parent);
            if (value == Shape.ABSENT) {
                if (depth > 0 && sighting == 0 && !Shape.of(parent).isSingleValue()) {
                    String path = String.join(".", field.path().subList(0, depth));
                    Shape.of(parent).names(parent).forEach(name -> findings.name(path + "." + name));
                }
                sighting |= depth == 0 ? 0 : BatchFindings.LACKING;
                return null;
            }
        }
        sighting |= steps.isEmpty() ? BatchFindings.LACKING : BatchFindings.FOUND;
        return steps.isEmpty() ? null : conventions.clean(TextWithAttributes.textOf(value));
    }

    /** Finds a name in one row after another. Rows mostly have the class and the spelling of the row before. */
    private static final class Lookup {
        private final String name;
        private @Nullable Class<?> type;
        private @Nullable Function<Object, @Nullable Object> getter;
        private @Nullable String spelling;
        private @Nullable Schema schema;
        private int place;

        Lookup(String name) {
            this.name = name;
        }

        @Nullable
        Object in(Object row) {
            Object value =
                    row instanceof HashMap<?, ?> map ? map.get(name) : row instanceof Row own ? inPlace(own) : null;
            if (value != null) {
                return value;
            }
            if (getter == null || row.getClass() != type) {
                type = row.getClass();
                getter = Shape.of(row).getter(name);
            }
            value = getter.apply(row);
            return value == Shape.ABSENT ? loosely(row, Shape.of(row)) : value;
        }

        @SuppressWarnings("ReferenceEquality")
        private @Nullable Object inPlace(Row row) {
            Schema own = row.schema();
            if (own != schema) {
                schema = own;
                place = own == null ? -1 : own.placeOf(name);
            }
            return own == null || place < 0 ? null : row.at(place);
        }

        private @Nullable Object loosely(Object row, Shape shape) {
            Object value = spelling == null ? Shape.ABSENT : shape.get(row, spelling);
            if (value == Shape.ABSENT) {
                String found = Names.spellingIn(row, name);
                if (found != null) {
                    spelling = found;
                    value = shape.get(row, found);
                }
            }
            return value;
        }
    }
}
