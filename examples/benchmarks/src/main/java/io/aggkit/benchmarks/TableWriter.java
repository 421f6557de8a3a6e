package io.aggkit.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Draws the cells of a {@link GroupByTable}, the same ones for CSV and JSON lines. */
final class TableWriter {
    private static final int BUFFER_CHARS = 1 << 16;
    private static final int LONG_KEY_CHARS = 48;
    private static final int ONE_GAP_IN = 10;
    private static final int FEW = GroupByTable.FEW_KEYS;

    private final GroupByTable table;
    private final Shape shape;
    private final boolean json;
    private final SplittableRandom random;
    private final List<String> columns = new ArrayList<>(GroupByTable.COLUMNS);
    private final StringBuilder text = new StringBuilder();
    private int column;

    TableWriter(GroupByTable table, boolean json) {
        this.table = table;
        this.shape = table.shape();
        this.json = json;
        this.random = new SplittableRandom(table.seed());
        IntStream.rangeClosed(1, table.extraColumns()).forEach(number -> columns.add("x" + number));
    }

    void write(OutputStream out) throws IOException {
        if (!json) {
            text.append(String.join(",", columns)).append('\n');
        }
        for (int row = 0; row < table.rows(); row++) {
            row(row);
            if (text.length() > BUFFER_CHARS || row == table.rows() - 1) {
                out.write(text.toString().getBytes(UTF_8));
                text.setLength(0);
            }
        }
    }

    private void row(int row) {
        column = 0;
        textKey(key(FEW), 3, "");
        textKey(key(FEW), 3, shape != Shape.QUOTED ? "" : json ? "a, \\\"b\\\" " : "a, \"\"b\"\" ");
        if (shape == Shape.COLLIDING) {
            collidingKey(oneOfMany(row));
        } else {
            textKey(oneOfMany(row), 10, "");
        }
        cell().append(key(FEW));
        cell().append(key(FEW));
        cell().append(oneOfMany(row));
        if (valueFollows()) {
            text.append(1 + random.nextInt(5));
        }
        if (valueFollows()) {
            text.append(1 + random.nextInt(15));
        }
        if (valueFollows()) {
            text.append(random.nextInt(100)).append('.');
            padded(random.nextInt(1_000_000), 6);
        }
        while (column < columns.size()) {
            cell().append(random.nextInt(1000));
        }
        text.append(json ? "}\n" : "\n");
    }

    private int key(int keys) {
        double draw = random.nextDouble();
        return 1 + (int) (keys * (shape == Shape.SKEW ? Math.pow(draw, 8) : draw));
    }

    private int oneOfMany(int row) {
        return shape == Shape.SORTED ? 1 + (int) ((long) row * table.manyKeys() / table.rows()) : key(table.manyKeys());
    }

    private StringBuilder cell() {
        text.append(column > 0 ? "," : json ? "{" : "");
        if (json) {
            text.append('"').append(columns.get(column)).append("\":");
        }
        column++;
        return text;
    }

    private boolean valueFollows() {
        boolean gap = table.gaps() && random.nextInt(ONE_GAP_IN) == 0;
        cell().append(gap && json ? "null" : "");
        return !gap;
    }

    private void textKey(int key, int digits, String prefix) {
        cell().append(quote()).append(prefix).append("id");
        padded(key, shape == Shape.LONG_KEYS || shape == Shape.COLLIDING ? LONG_KEY_CHARS - 2 : digits);
        text.append(quote());
    }

    private void collidingKey(int key) {
        cell().append(quote());
        for (int bit = LONG_KEY_CHARS / 2 - 1; bit >= 0; bit--) {
            text.append(((key >> bit) & 1) == 0 ? "Aa" : "BB");
        }
        text.append(quote());
    }

    private String quote() {
        return json || shape == Shape.QUOTED ? "\"" : "";
    }

    private void padded(int number, int digits) {
        int zeros = digits - 1;
        for (int rest = number; rest >= 10; rest /= 10) {
            zeros--;
        }
        for (; zeros > 0; zeros--) {
            text.append('0');
        }
        text.append(number);
    }
}
