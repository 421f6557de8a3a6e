package io.aggkit.internal.format.xlsx;

import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.csv.CsvOptions;
import io.aggkit.internal.value.Values;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** The rows of a sheet, without the empty ones, comments, and those that {@code headerLine} and {@code footerLines} drop. */
final class SheetRows implements AutoCloseable {
    final String title;

    private final String name;
    private final Stream<Row> stream;
    private final Iterator<Row> rows;
    private final CellValues values;
    private final CsvOptions options;
    private final int maxColumns;

    /** Those that may turn out to be the footer. */
    private final Deque<SheetRow> held = new ArrayDeque<>();

    private long line;
    private long lastFilled;

    SheetRows(Sheet sheet, CellValues values, CsvOptions options, int maxColumns) {
        this.title = sheet.getName();
        this.name = "The sheet " + Values.quote(title);
        this.values = values;
        this.options = options;
        this.maxColumns = maxColumns;
        try {
            this.stream = sheet.openStream();
        } catch (IOException | RuntimeException e) {
            throw WorkbookFile.unreadable(name, e);
        }
        this.rows = stream.iterator();
    }

    /** Null at the end. */
    @Nullable
    SheetRow next() {
        while (held.size() <= Math.max(0, options.footerLines())) {
            SheetRow row = nextFilled();
            if (row == null) {
                return null;
            }
            if (row.line >= options.headerLine() && !options.isComment(row.storedText(0))) {
                if (row.extent > maxColumns) {
                    throw BadLine.overLimit(row.line, "has more columns than", "maxColumns", maxColumns);
                }
                held.add(row);
            }
        }
        return held.remove();
    }

    /** The next that is not empty, whatever the options drop. */
    @Nullable
    SheetRow nextFilled() {
        try {
            while (rows.hasNext()) {
                Row row = rows.next();
                // fastexcel counts the rows that do not state their number from 0.
                line = Math.max(line + 1, row.getRowNum());
                int extent = values.extentOf(row);
                if (extent > 0) {
                    boolean afterEmpty = line > lastFilled + 1;
                    lastFilled = line;
                    return new SheetRow(row, line, extent, afterEmpty, values);
                }
            }
            return null;
        } catch (RuntimeException e) {
            throw WorkbookFile.unreadable(line == 0 ? name : name + ", after row " + line + ",", e);
        }
    }

    @Override
    public void close() {
        stream.close();
    }
}
