package io.aggkit.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.aggkit.value.Batch;
import io.aggkit.value.Envelope;
import io.aggkit.value.Limits;
import io.aggkit.value.Names;
import io.aggkit.value.Numbers;
import io.aggkit.value.Origin;
import io.aggkit.value.Projection;
import io.aggkit.value.Row;
import io.aggkit.value.Schema;
import io.aggkit.value.UnusableValue;
import io.aggkit.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers JSON values into one batch. Unless whole rows are needed, fields that are not in use are skipped. */
final class JsonRows {
    private static final int[] UNUSED = {};

    private final Projection projection;
    private final Limits limits;
    private final boolean wholeRows;
    /** The names that the wanted paths start with, or are. */
    private final List<String> wanted;

    private final Map<String, int[]> placesOfName = new LinkedHashMap<>();
    private final List<@Nullable Object> rows = new ArrayList<>();
    private final @Nullable Object[] values;
    private final @Nullable String[] spellings;
    private Schema schema = new Schema(List.of());

    JsonRows(Projection projection) {
        this.projection = projection;
        this.limits = projection.conventions().limits();
        this.wholeRows = projection.readsWholeRow();
        this.wanted = projection.fields().stream()
                .flatMap(field -> Stream.of(field.name(), field.path().get(0)))
                .distinct()
                .toList();
        this.values = new Object[wanted.size()];
        this.spellings = new String[wanted.size()];
    }

    static JsonFactory factory(Limits limits) {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(limits.maxNesting())
                        .maxNumberLength(limits.maxDigits())
                        .maxStringLength(limits.maxCellSize())
                        .maxNameLength(limits.maxCellSize())
                        .build())
                .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .build();
    }

    int size() {
        return rows.size();
    }

    /** Adds the value that starts at the parser's current token. */
    void read(JsonParser parser) throws IOException {
        rows.add(wholeRows || !parser.isExpectedStartObjectToken() ? value(parser) : usedFields(parser));
    }

    private Row usedFields(JsonParser parser) throws IOException {
        int found = 0;
        Arrays.fill(spellings, null);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            int[] places = placesOf(name);
            parser.nextToken();
            if (places.length == 0) {
                parser.skipChildren();
                continue;
            }
            Object value = value(parser);
            for (int place : places) {
                String before = spellings[place];
                found += before == null ? 1 : 0;
                if (before == null || !before.equals(wanted.get(place)) || name.equals(before)) {
                    values[place] = value;
                    spellings[place] = name;
                }
            }
        }
        return row(found);
    }

    /** A row of the wanted names that were found. Neighbouring rows mostly have the same ones. */
    private Row row(int found) {
        @Nullable Object[] cells = new Object[found];
        boolean sameNames = schema.names().size() == found;
        for (int place = 0, cell = 0; cell < found; place++) {
            if (spellings[place] != null) {
                sameNames = sameNames && schema.names().get(cell).equals(wanted.get(place));
                cells[cell++] = values[place];
            }
        }
        if (!sameNames) {
            schema = new Schema(IntStream.range(0, wanted.size())
                    .filter(place -> spellings[place] != null)
                    .mapToObj(wanted::get)
                    .toList());
        }
        return new Row(schema, cells);
    }

    private int[] placesOf(String name) {
        int[] places = placesOfName.get(name);
        if (places == null) {
            String loose = Names.loose(name);
            places = IntStream.range(0, wanted.size())
                    .filter(place -> Names.loose(wanted.get(place)).equals(loose))
                    .toArray();
            placesOfName.put(name, places.length == 0 ? UNUSED : places);
        }
        return places;
    }

    private @Nullable Object value(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> decimal(parser);
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case START_ARRAY -> array(parser);
            case START_OBJECT -> object(parser);
            default -> null;
        };
    }

    private BigDecimal decimal(JsonParser parser) throws IOException {
        try {
            return Numbers.bounded(parser.getDecimalValue(), limits);
        } catch (UnusableValue | NumberFormatException e) {
            throw new StreamConstraintsException("Number value " + Values.quote(parser.getText()));
        }
    }

    private List<@Nullable Object> array(JsonParser parser) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(parser));
        }
        return items;
    }

    private Map<String, @Nullable Object> object(JsonParser parser) throws IOException {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            fields.put(name, value(parser));
            if (fields.size() > limits.maxColumns()) {
                throw new StreamConstraintsException("Field count");
            }
        }
        return fields;
    }

    Batch toBatch(Envelope envelope, Origin origin) {
        Batch batch = projection.project(rows.toArray(), envelope, origin);
        if (batch.evidence().lacksColumn()) {
            placesOfName.keySet().forEach(batch.evidence()::name);
        }
        return batch;
    }

    static BadLine fault(JsonProcessingException e, long line, Limits limits) {
        String problem = e.getOriginalMessage();
        if (e instanceof StreamConstraintsException) {
            if (problem.startsWith("Number")) {
                return BadLine.overLimit(
                        line,
                        "has a number with more digits or a larger exponent than",
                        "maxDigits",
                        limits.maxDigits());
            }
            if (problem.startsWith("Field count")) {
                return BadLine.overLimit(line, "has more columns than", "maxColumns", limits.maxColumns());
            }
            return problem.contains("nesting")
                    ? BadLine.overLimit(line, "is nested deeper than", "maxNesting", limits.maxNesting())
                    : BadLine.overLimit(line, "has a text longer than", "maxCellSize", limits.maxCellSize());
        }
        return problem.contains("UTF-8") || problem.contains("code 0)")
                ? Utf8.notUtf8(line)
                : new BadLine(
                        line, "is not JSON: " + problem.replaceFirst(" \\((?:for|start marker).*\\[Source.*", ""));
    }
}
