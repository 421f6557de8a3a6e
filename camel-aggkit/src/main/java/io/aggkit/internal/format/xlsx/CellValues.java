package io.aggkit.internal.format.xlsx;

import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.Map;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** The values of a workbook's cells. An error, such as {@code #N/A}, is that text. */
final class CellValues {
    /** What a spreadsheet keeps of a number. Further digits are the noise of binary fractions. */
    static final MathContext DIGITS = new MathContext(15, RoundingMode.HALF_UP);

    private static final int DIGITS_OF_A_LONG = 18;
    private static final double DAYS_BEFORE_YEAR_10000 = 2_958_466;

    private final boolean awaitsCalculation;
    private final boolean lacksTexts;
    private final boolean countsFrom1904;
    private final int maxCellSize;
    private final Map<Integer, NumberStyle> styles = new HashMap<>();

    CellValues(WorkbookFile file, Limits limits) {
        this.awaitsCalculation = file.awaitsCalculation;
        this.lacksTexts = file.lacksTexts;
        this.countsFrom1904 = file.workbook.isDate1904();
        this.maxCellSize = limits.maxCellSize();
    }

    /** The number of cells up to the last filled one. */
    int extentOf(Row row) {
        if (lacksTexts
                && row.stream()
                        .anyMatch(
                                cell -> cell != null && cell.getType() == CellType.STRING && cell.getValue() == null)) {
            throw new ExcelReaderException("its texts are missing");
        }
        int extent = row.getCellCount();
        while (extent > 0 && !isFilled(row.getCell(extent - 1))) {
            extent--;
        }
        return extent;
    }

    private boolean isFilled(@Nullable Cell cell) {
        return cell != null
                && (cell.getValue() instanceof String text
                        ? !Conventions.isBlank(text)
                        : cell.getValue() != null || isUncalculated(cell));
    }

    /** Programs that write formulas without working them out store no value, an empty one, or 0. */
    boolean isUncalculated(Cell cell) {
        String stored = cell.getRawValue();
        return cell.getFormula() != null
                && (stored == null || (awaitsCalculation && (stored.isEmpty() || stored.equals("0"))));
    }

    /** A formula that was never worked out gives its own text, which no sum takes for a number. */
    @Nullable
    Object of(Cell cell, long line) {
        if (isUncalculated(cell)) {
            return "=" + cell.getFormula();
        }
        if (cell.getValue() instanceof String text) {
            if (text.length() > maxCellSize) {
                throw BadLine.overLimit(line, "has a cell longer than", "maxCellSize", maxCellSize);
            }
            return CellText.unescaped(text);
        }
        return cell.getValue() instanceof BigDecimal number ? dateOrNumber(cell, number) : cell.getValue();
    }

    private Object dateOrNumber(Cell cell, BigDecimal number) {
        NumberStyle style = styleOf(cell);
        double days = style == NumberStyle.NUMBER ? -1 : number.doubleValue();
        if (days < 0 || days >= DAYS_BEFORE_YEAR_10000 || (days < 1 && style == NumberStyle.DATE && !countsFrom1904)) {
            return rounded(number);
        }
        LocalDateTime time = cell.asDate();
        if (style == NumberStyle.TIME) {
            return days < 1 ? time.toLocalTime() : time;
        }
        return time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : time;
    }

    private NumberStyle styleOf(Cell cell) {
        Integer id = cell.getDataFormatId();
        return id == null
                ? NumberStyle.NUMBER
                : styles.computeIfAbsent(id, first -> NumberStyle.of(id.toString(), cell.getDataFormatString()));
    }

    private static Number rounded(BigDecimal stored) {
        BigDecimal number = stored.round(DIGITS).stripTrailingZeros();
        if (number.scale() <= 0 && (long) number.precision() - number.scale() <= DIGITS_OF_A_LONG) {
            return number.longValue();
        }
        return number;
    }
}
