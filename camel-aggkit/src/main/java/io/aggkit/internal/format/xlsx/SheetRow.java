package io.aggkit.internal.format.xlsx;

import io.aggkit.AggkitException;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.csv.CsvLine;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Values;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** A row of a sheet that is not empty. A cell is converted only if it is asked for. */
final class SheetRow {
    /** As the sheet shows it. */
    final long line;

    /** The number of cells up to the last filled one. */
    final int extent;

    private final Row cells;
    private final boolean afterEmpty;
    private final CellValues values;
    private @Nullable AggkitException fault;

    SheetRow(Row cells, long line, int extent, boolean afterEmpty, CellValues values) {
        this.cells = cells;
        this.line = line;
        this.extent = extent;
        this.afterEmpty = afterEmpty;
        this.values = values;
    }

    /** For a cell in use. */
    @Nullable
    Object value(int place) {
        if (!cells.hasCell(place)) {
            return null;
        }
        Cell cell = cells.getCell(place);
        if (values.isUncalculated(cell)) {
            mark(
                    new BadLine(
                            line,
                            "has a formula in " + cell.getAddress()
                                    + " that was never calculated. Recalculate the workbook in a spreadsheet program, and save it"));
        }
        return values.of(cell, line);
    }

    /** Only what is stored as text. */
    String storedText(int place) {
        return cells.hasCell(place) && cells.getCell(place).getValue() instanceof String text ? text : "";
    }

    /** The row as a CSV export of this width has it. */
    CsvLine asRecord(int width) {
        return new CsvLine(
                line,
                line + 1,
                afterEmpty,
                IntStream.range(0, Math.max(width, extent)).mapToObj(this::text).toList());
    }

    private String text(int place) {
        if (!cells.hasCell(place)) {
            return "";
        }
        Cell cell = cells.getCell(place);
        // A line of totals is known by its figures, also before they are worked out.
        Object value = values.isUncalculated(cell) ? "0" : values.of(cell, line);
        return value == null ? "" : Conventions.trim(Values.text(value));
    }

    /** Notes what is wrong if the row is used. The first such fault counts. */
    void mark(AggkitException problem) {
        fault = fault == null ? problem : fault;
    }

    @Nullable
    AggkitException fault() {
        return fault;
    }
}
