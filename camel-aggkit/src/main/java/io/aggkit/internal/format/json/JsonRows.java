package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Names;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers JSON values into one batch. Unless whole rows are needed, fields that are not in use are skipped. */
final class JsonRows {
    private final Projection projection;
    private final Limits limits;
    private final boolean wholeRows;
    /** The loose names that the wanted paths start with, or are. */
    private final Set<String> wanted = new HashSet<>();

    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final Field start = new Field("", -1);
    private final List<String> keptNames = new ArrayList<>();
    private final List<String> nestedNames = new ArrayList<>();
    private final JsonCells cells;
    private final IntArrayList fieldOfCell = new IntArrayList();
    private final IntArrayList endOfRow = new IntArrayList();
    /** The rows that are no objects. */
    private final Map<Integer, @Nullable Object> others = new HashMap<>();

    private static final class Field {
        final SerializedString name;
        /** Its place among the kept fields, or -1. */
        final int place;
        /** The field that followed it last, which the parser can then match without looking a name up. */
        @Nullable
        Field next;

        boolean isKnown;

        Field(String name, int place) {
            this.name = new SerializedString(name);
            this.place = place;
        }
    }

    JsonRows(Projection projection) {
        this.projection = projection;
        this.limits = projection.conventions().limits();
        this.wholeRows = projection.usesWholeRow();
        this.cells = new JsonCells(projection.conventions());
        for (Input.Field field : projection.fields()) {
            wanted.add(Names.loose(field.name()));
            wanted.add(Names.loose(field.path().get(0)));
        }
    }

    int size() {
        return endOfRow.size();
    }

    /** Adds the value that starts at the parser's current token. */
    void read(JsonParser parser) throws IOException {
        if (parser.isExpectedStartObjectToken()) {
            int count = 0;
            for (Field field = after(start, parser); field != null; field = after(field, parser)) {
                JsonValues.requireFieldCount(++count, limits);
                JsonToken token = parser.nextToken();
                if (field.place >= 0) {
                    cells.read(parser, token, field.name.getValue());
                    fieldOfCell.add(field.place);
                } else if (token.isStructStart()) {
                    skip(field, parser);
                }
            }
        } else {
            others.put(size(), new NestedValues(limits).read(parser, ""));
        }
        endOfRow.add(cells.size());
    }

    /** Drops what was read after this many rows: at most one row, or part of one. */
    void truncate(int rows) {
        int kept = rows == 0 ? 0 : endOfRow.getInt(rows - 1);
        endOfRow.size(rows);
        fieldOfCell.size(kept);
        cells.truncate(kept);
        others.remove(rows);
    }

    void addBlank() {
        endOfRow.add(cells.size());
    }

    boolean lastIsArrayOfObjects() {
        return !others.isEmpty()
                && others.get(size() - 1) instanceof List<?> items
                && !items.isEmpty()
                && items.stream().allMatch(Map.class::isInstance);
    }

    /** The first object that a field holds tells its names, for suggestions. */
    private void skip(Field field, JsonParser parser) throws IOException {
        if (field.isKnown || !parser.hasToken(JsonToken.START_OBJECT)) {
            parser.skipChildren();
        } else {
            field.isKnown = true;
            noteNames(field.name.getValue(), parser, Projection.NESTED_NAMES_DEPTH);
        }
    }

    private void noteNames(String parent, JsonParser parser, int depth) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            nestedNames.add(parent + "." + name);
            if (parser.nextToken() == JsonToken.START_OBJECT && depth > 1) {
                noteNames(parent + "." + name, parser, depth - 1);
            } else {
                parser.skipChildren();
            }
        }
    }

    private @Nullable Field after(Field before, JsonParser parser) throws IOException {
        Field expected = before.next;
        if (expected == null) {
            parser.nextFieldName();
        } else if (parser.nextFieldName(expected.name)) {
            return expected;
        }
        before.next = parser.hasToken(JsonToken.FIELD_NAME)
                ? fields.computeIfAbsent(parser.currentName(), this::newField)
                : null;
        return before.next;
    }

    private Field newField(String name) {
        boolean kept = wholeRows || wanted.contains(Names.loose(name));
        if (kept) {
            keptNames.add(name);
        }
        return new Field(name, kept ? keptNames.size() - 1 : -1);
    }

    Batch toBatch(Envelope envelope, Origin origin) {
        return toBatch(null, envelope, origin);
    }

    /** @param envelopes has an envelope for each row that came in one of its own */
    Batch toBatch(@Nullable Column envelopes, Envelope shared, Origin origin) {
        Batch batch =
                projection.project(isTable() ? table() : ObjectColumn.of(size(), this::row), envelopes, shared, origin);
        if (batch.findings().lacksColumn) {
            fields.keySet().forEach(batch.findings()::name);
            nestedNames.forEach(batch.findings()::name);
        }
        return batch;
    }

    /** Whether columns say all that the rows do: whole rows also differ by the fields that they have, and their order. */
    private boolean isTable() {
        int width = keptNames.size();
        if (!others.isEmpty() || keptNames.stream().map(Names::loose).distinct().count() < width) {
            return false;
        }
        for (int row = 0; wholeRows && row < size(); row++) {
            if (endOfRow.getInt(row) != (row + 1L) * width) {
                return false;
            }
            for (int place = 0; place < width; place++) {
                if (fieldOfCell.getInt(row * width + place) != place) {
                    return false;
                }
            }
        }
        return true;
    }

    private RowColumn table() {
        int[][] cellOfRow = new int[keptNames.size()][size()];
        Arrays.stream(cellOfRow).forEach(column -> Arrays.fill(column, -1));
        for (int row = 0, cell = 0; row < size(); row++) {
            for (; cell < endOfRow.getInt(row); cell++) {
                cellOfRow[fieldOfCell.getInt(cell)][row] = cell;
            }
        }
        return new RowColumn(
                new Schema(keptNames),
                Arrays.stream(cellOfRow).map(cells::column).toList(),
                size());
    }

    private @Nullable Object row(int row) {
        if (others.containsKey(row)) {
            return others.get(row);
        }
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int cell = row == 0 ? 0 : endOfRow.getInt(row - 1); cell < endOfRow.getInt(row); cell++) {
            values.put(keptNames.get(fieldOfCell.getInt(cell)), cells.get(cell));
        }
        return values;
    }
}
