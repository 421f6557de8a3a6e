package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.aggkit.internal.column.Row;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.value.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the values within the rows of one batch. Objects under one name mostly have the same fields, and then share those. */
final class NestedValues {
    private static final int MOST_LAYOUTS = 64;

    private final Limits limits;
    private final Map<String, Layout> layouts = new HashMap<>();

    private record Layout(Schema schema, List<SerializedString> names) {}

    NestedValues(Limits limits) {
        this.limits = limits;
    }

    /** The value that starts at the parser's current token, and stands under this name. */
    @Nullable
    Object read(JsonParser parser, String name) throws IOException {
        if (parser.isExpectedStartObjectToken()) {
            return object(parser, name);
        }
        if (!parser.isExpectedStartArrayToken()) {
            return JsonValues.scalar(parser, limits);
        }
        List<@Nullable Object> items = new ArrayList<>(4);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(parser, name));
        }
        return items;
    }

    private Map<String, @Nullable Object> object(JsonParser parser, String name) throws IOException {
        Layout layout = layouts.get(name);
        List<SerializedString> expected = layout == null ? List.of() : layout.names;
        @Nullable Object[] values = new Object[expected.size()];
        int matched = 0;
        while (matched < values.length && parser.nextFieldName(expected.get(matched))) {
            parser.nextToken();
            values[matched] = read(parser, expected.get(matched).getValue());
            matched++;
        }
        if (matched == values.length && parser.nextToken() == JsonToken.END_OBJECT && layout != null) {
            return new Row(layout.schema, values);
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int place = 0; place < matched; place++) {
            fields.put(expected.get(place).getValue(), values[place]);
        }
        for (; parser.hasToken(JsonToken.FIELD_NAME); parser.nextToken()) {
            String field = parser.currentName();
            parser.nextToken();
            fields.put(field, read(parser, field));
            JsonValues.requireFieldCount(fields.size(), limits);
        }
        if (layout == null && layouts.size() < MOST_LAYOUTS) {
            List<String> names = List.copyOf(fields.keySet());
            layouts.put(
                    name,
                    new Layout(
                            new Schema(names),
                            names.stream().map(SerializedString::new).toList()));
        }
        return fields;
    }
}
