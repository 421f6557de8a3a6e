package io.aggkit.internal.format.xlsx;

import io.aggkit.AggkitException;
import io.aggkit.internal.format.OutputColumns;
import io.aggkit.internal.format.TextOutput;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.List;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** A workbook of one sheet. What a cell of its type cannot hold unchanged is written as text. */
public final class XlsxOutput implements TextOutput {
    private static final int MOST_CHARACTERS = 32_767;
    private static final int MOST_EXPONENT = 307;
    private static final int FIRST_YEAR = 1900;
    private static final int LAST_YEAR = 9999;
    private static final double MILLIS_IN_DAY = Duration.ofDays(1).toMillis();

    /** Without a format, a whole number with more digits shows with an exponent. */
    private static final int MOST_PLAIN_DIGITS = 11;

    private static final int ROWS_AT_ONCE = 256;
    private static final int NARROWEST = 10;
    private static final int WIDEST = 60;
    private static final int MARGIN = 2;

    private final Workbook workbook;
    private final Worksheet sheet;
    private final CellFormats formats;
    private final boolean hasHeader;
    private final Dates dates;
    private final OutputColumns columns;
    private List<String> names = List.of();

    /** In characters. The first rows set them, since a sheet states them before its rows. */
    private int[] widths = {};

    private int rows;

    /** @param header if there are none, the first row's columns */
    public XlsxOutput(OutputStream target, Collection<String> header, boolean hasHeader, Dates dates) {
        this.workbook = new Workbook(target, "aggkit", null);
        this.sheet = workbook.newWorksheet("Sheet1");
        this.formats = new CellFormats(sheet);
        this.hasHeader = hasHeader;
        this.dates = dates;
        this.columns = new OutputColumns(header, "xlsx", this::writeHeader);
    }

    private void writeHeader(Collection<String> header) {
        if (header.size() > Worksheet.MAX_COLS) {
            throw tooMuch("The result has " + header.size() + " columns, but a sheet holds " + Worksheet.MAX_COLS);
        }
        names = List.copyOf(header);
        widths = new int[names.size()];
        if (hasHeader) {
            writeCells(names.toArray());
            sheet.range(0, 0, 0, names.size() - 1).style().bold().set();
            sheet.freezePane(0, 1);
        }
    }

    /** @throws AggkitException unless this many more rows fit */
    public void requireRoom(int more) {
        if (more > Worksheet.MAX_ROWS - rows) {
            throw tooMuch("The result has more rows than the " + Worksheet.MAX_ROWS + " that a sheet holds"
                    + (hasHeader ? " with its header" : ""));
        }
    }

    private static AggkitException tooMuch(String problem) {
        return new AggkitException(problem + ". Make it smaller, or use outputFormat=csv");
    }

    @Override
    public void write(@Nullable Object row) throws IOException {
        requireRoom(1);
        writeCells(columns.cellsOf(row));
        if (rows % ROWS_AT_ONCE == 0) {
            flush();
        }
    }

    private void writeCells(@Nullable Object[] cells) {
        for (int place = 0; place < cells.length; place++) {
            Object value = cells[place];
            if (value != null) {
                if (!writeTyped(place, value)) {
                    writeText(place, Values.text(value));
                }
                if (rows < ROWS_AT_ONCE) {
                    widths[place] = Math.max(widths[place], Values.text(value).length());
                    sheet.width(place, Math.max(NARROWEST, Math.min(WIDEST, widths[place])) + MARGIN);
                }
            }
        }
        rows++;
    }

    /** False if it has to be text. */
    private boolean writeTyped(int place, Object value) {
        if (value instanceof Number number) {
            return writeNumber(place, number);
        }
        if (value instanceof Boolean truth) {
            sheet.value(rows, place, truth);
            return true;
        }
        Temporal time = Dates.temporal(value);
        return time != null && writeTime(place, time);
    }

    private boolean writeNumber(int place, Number number) {
        BigDecimal exact = Numbers.decimal(number);
        if (exact == null) {
            return false;
        }
        BigDecimal digits = exact.stripTrailingZeros();
        long wholeDigits = (long) digits.precision() - digits.scale();
        // A cell holds a double, so it holds all of one.
        if ((digits.precision() > CellValues.DIGITS.getPrecision() && !(number instanceof Double))
                || Math.abs(wholeDigits) > MOST_EXPONENT) {
            return false;
        }
        sheet.value(rows, place, exact);
        if (digits.scale() <= 0 && wholeDigits > MOST_PLAIN_DIGITS && !(number instanceof Double)) {
            formats.set(rows, place, "0");
        }
        return true;
    }

    private boolean writeTime(int place, Temporal time) {
        if (time instanceof LocalTime clock) {
            sheet.value(rows, place, clock.get(ChronoField.MILLI_OF_DAY) / MILLIS_IN_DAY);
            formats.set(rows, place, clockFormat(clock));
            return true;
        }
        LocalDateTime local = dates.local(time);
        if (local.getYear() < FIRST_YEAR || local.getYear() > LAST_YEAR) {
            return false;
        }
        sheet.value(rows, place, local);
        formats.set(rows, place, time instanceof LocalDate ? "yyyy-mm-dd" : "yyyy-mm-dd " + clockFormat(local));
        return true;
    }

    private static String clockFormat(Temporal time) {
        return time.get(ChronoField.MILLI_OF_SECOND) == 0 ? "hh:mm:ss" : "hh:mm:ss.000";
    }

    /** Inline, since a table of shared texts would have to be held to the end. */
    private void writeText(int place, String text) {
        if (text.length() > MOST_CHARACTERS) {
            throw tooMuch("In row " + (rows + 1) + " of the sheet, column " + Values.quote(names.get(place)) + " has "
                    + text.length() + " characters, but a cell holds " + MOST_CHARACTERS);
        }
        String stored = CellText.escaped(text);
        if (stored.trim().length() == stored.length()) {
            sheet.inlineString(rows, place, stored);
        } else {
            // Only for rich text does fastexcel say that the spaces around it count.
            sheet.inlineString(rows, place, RichText.builder().run(stored).end().build());
        }
    }

    @Override
    public void flush() throws IOException {
        formats.flush();
        sheet.flush();
    }

    @Override
    public void end() throws IOException {
        formats.flush();
        workbook.finish();
    }
}
