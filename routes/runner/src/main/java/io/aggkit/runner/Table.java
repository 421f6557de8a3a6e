package io.aggkit.runner;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays rows out in aligned columns, for people to read. A missing value is an empty cell. */
final class Table {
    private static final Pattern ZERO_WIDTH = Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}]");
    private static final Pattern DOUBLE_WIDTH = Pattern.compile("[\\x{1100}-\\x{115F}\\x{2E80}-\\x{A4CF}"
            + "\\x{AC00}-\\x{D7A3}\\x{F900}-\\x{FAFF}\\x{FF01}-\\x{FF60}\\x{1F300}-\\x{1FAFF}\\x{20000}-\\x{3FFFD}]");

    /** What Markdown would take for markup. An underscore within a word is none. */
    private static final Pattern MARKUP =
            Pattern.compile("[\\\\|*`<>\\[\\]~&$]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

    private static final int NARROWEST_IN_MARKDOWN = 3;

    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final boolean isMarkdown;
    private int rowCount;

    Table() {
        this(false);
    }

    Table(boolean isMarkdown) {
        this.isMarkdown = isMarkdown;
    }

    /** Adds a map, a list (as the columns c1, c2, and so on) or a single value. */
    void add(@Nullable Object row) {
        if (row instanceof Map<?, ?> cells) {
            cells.forEach((name, value) -> put(String.valueOf(name), value));
        } else if (row instanceof List<?> cells) {
            for (int i = 0; i < cells.size(); i++) {
                put("c" + (i + 1), cells.get(i));
            }
        } else {
            put("value", row);
        }
        rowCount++;
    }

    boolean hasRows() {
        return rowCount > 0;
    }

    void writeTo(Writer out) throws IOException {
        if (columns.isEmpty()) {
            return;
        }
        writeLine(out, column -> column.title);
        writeLine(out, column -> "-".repeat(column.width - 1) + (isMarkdown && column.onlyNumbers ? ":" : "-"));
        for (int i = 0; i < rowCount; i++) {
            int row = i;
            writeLine(out, column -> row < column.cells.size() ? column.cells.get(row) : "");
        }
    }

    private void put(String name, @Nullable Object value) {
        columns.computeIfAbsent(name, Column::new).put(rowCount, value);
    }

    private void writeLine(Writer out, Function<Column, String> cell) throws IOException {
        String line = columns.values().stream()
                .map(column -> column.pad(cell.apply(column)))
                .collect(Collectors.joining(isMarkdown ? " | " : "  "));
        out.write(isMarkdown ? "| " + line + " |" : line.stripTrailing());
        out.write('\n');
    }

    private static String spell(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            return BigDecimal.valueOf(number).toPlainString();
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(Table::spell).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof Map<?, ?> fields) {
            return fields.entrySet().stream()
                    .map(field -> field.getKey() + ": " + spell(field.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return String.valueOf(value);
    }

    /** How many places the text takes on a terminal. */
    private static int widthOf(String text) {
        if (text.chars().allMatch(character -> character < 128)) {
            return text.length();
        }
        return (int) (text.codePoints().count()
                + DOUBLE_WIDTH.matcher(text).results().count()
                - ZERO_WIDTH.matcher(text).results().count());
    }

    private String shown(String text) {
        if (!isMarkdown) {
            return ControlCharacters.escape(text);
        }
        return text.lines()
                .map(line -> MARKUP.matcher(ControlCharacters.escape(line)).replaceAll("\\\\$0"))
                .collect(Collectors.joining("<br>"));
    }

    private final class Column {
        private final String title;
        private final List<String> cells = new ArrayList<>();
        private int width;
        private boolean onlyNumbers = true;

        Column(String name) {
            title = shown(name);
            width = Math.max(widthOf(title), isMarkdown ? NARROWEST_IN_MARKDOWN : 1);
        }

        void put(int row, @Nullable Object value) {
            if (value == null) {
                return;
            }
            while (cells.size() < row) {
                cells.add("");
            }
            String text = shown(spell(value));
            cells.add(text);
            width = Math.max(width, widthOf(text));
            onlyNumbers &= value instanceof Number;
        }

        String pad(String text) {
            String padding = " ".repeat(width - widthOf(text));
            return onlyNumbers ? padding + text : text + padding;
        }
    }
}
