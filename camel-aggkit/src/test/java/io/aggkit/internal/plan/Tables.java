package io.aggkit.internal.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Random tables with few different values, so that keys repeat and values tie, and their text forms. */
final class Tables {
    static final List<String> COLUMNS = List.of("g", "k", "n", "d", "s", "b", "u");
    static final String TYPES = "g varchar, k integer, n integer, d decimal(12, 2), s varchar, b boolean, u integer";

    private static final List<String> KEYS = List.of("east", "north", "süd", "west");
    private static final List<String> TEXTS = List.of(
            "a", "B", "é😀", "x,y", "two\nlines", "\"", "say \"\"\n\"hi\"", "end\r\n", "\nwest,1,2,3,a,true,0\n");
    private static final ObjectMapper JSON = new ObjectMapper();

    private Tables() {}

    /** Only {@code u} is never missing, since CSV skips a record of blank cells. */
    static List<Map<String, Object>> random(Random random) {
        int size = random.nextInt(List.of(3, 12, 40, 120).get(random.nextInt(4)));
        double gaps = List.of(0.0, 0.2, 0.2, 0.7).get(random.nextInt(4));
        List<Map<String, Object>> rows = new ArrayList<>();
        while (rows.size() < size) {
            Map<String, Object> row = Engine.row(
                    "g", KEYS.get(random.nextInt(KEYS.size())),
                    "k", List.of(2, 9, 10).get(random.nextInt(3)),
                    "n", random.nextInt(-4, 13),
                    "d", BigDecimal.valueOf(random.nextInt(-99_999, 99_999), 2),
                    "s", TEXTS.get(random.nextInt(TEXTS.size())),
                    "b", random.nextBoolean());
            row.replaceAll((name, value) -> random.nextDouble() < gaps ? null : value);
            row.put("u", random.nextInt(2));
            rows.add(!rows.isEmpty() && random.nextInt(8) == 0 ? rows.get(random.nextInt(rows.size())) : row);
        }
        return rows;
    }

    /** The same rows as CSV gives them: every value is text. */
    static List<Map<String, Object>> ofTexts(List<Map<String, Object>> rows) {
        List<Map<String, Object>> texts = new ArrayList<>();
        for (Map<String, Object> row : rows) {
            Map<String, Object> copy = new LinkedHashMap<>(row);
            copy.replaceAll((name, value) -> value == null ? null : value.toString());
            texts.add(copy);
        }
        return texts;
    }

    static String csv(List<Map<String, Object>> rows, String lineEnd) {
        return rows.stream()
                .map(row -> lineEnd + row.values().stream().map(Tables::cell).collect(Collectors.joining(",")))
                .collect(Collectors.joining("", String.join(",", COLUMNS), ""));
    }

    private static String cell(Object value) {
        String text = value == null ? "" : value.toString();
        return text.matches("[^\",\r\n]*") ? text : '"' + text.replace("\"", "\"\"") + '"';
    }

    static String jsonLines(List<Map<String, Object>> rows) {
        return rows.stream().map(row -> JSON.<JsonNode>valueToTree(row) + "\n").collect(Collectors.joining());
    }
}
