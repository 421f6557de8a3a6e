package io.aggkit.internal.format.xlsx;

import java.util.HashMap;
import java.util.Map;
import org.dhatim.fastexcel.Worksheet;

/** Gives cells their formats a run at a time: to set one takes fastexcel longer than to write a whole row. */
final class CellFormats {
    private final Worksheet sheet;
    private final Map<Integer, Cells> ofColumn = new HashMap<>();

    /** From row {@code first} up to, but without, {@code next}. */
    private record Cells(int first, int next, String code) {}

    CellFormats(Worksheet sheet) {
        this.sheet = sheet;
    }

    void set(int row, int column, String code) {
        Cells above = ofColumn.get(column);
        boolean goesOn = above != null && above.next == row && above.code.equals(code);
        if (above != null && !goesOn) {
            apply(column, above);
        }
        ofColumn.put(column, new Cells(above != null && goesOn ? above.first : row, row + 1, code));
    }

    /** Call it before the rows are passed on. */
    void flush() {
        ofColumn.forEach(this::apply);
        ofColumn.clear();
    }

    private void apply(int column, Cells run) {
        sheet.range(run.first, column, run.next - 1, column)
                .style()
                .format(run.code)
                .set();
    }
}
