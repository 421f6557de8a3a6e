package io.aggkit;

import io.aggkit.internal.option.CommaList;
import io.aggkit.internal.option.Option;
import java.time.ZoneId;
import java.util.List;

/** The methods of {@link Aggkit} for how values and files are read and written, and for their limits. */
abstract class DataOptions<T> {
    abstract Aggkit<T> set(Option option, Object value);

    /** Whether blank text is a missing value, as it is by default. */
    public Aggkit<T> blankIsMissing(boolean missing) {
        return set(Option.BLANK_IS_MISSING, missing);
    }

    /** Texts that stand for a missing value. */
    public Aggkit<T> missing(String... markers) {
        return set(Option.MISSING, CommaList.join(List.of(markers)));
    }

    /** A point or a comma. The other mark then separates thousands. */
    public Aggkit<T> decimalMark(char mark) {
        return set(Option.DECIMAL_MARK, mark);
    }

    /** The pattern of dates in text, such as {@code dd/MM/yyyy}. */
    public Aggkit<T> dateFormat(String pattern) {
        return set(Option.DATE_FORMAT, pattern);
    }

    /** {@code csv}, {@code tsv}, {@code json}, {@code jsonl}, {@code lines}, {@code xlsx} or {@code xml}. */
    public Aggkit<T> format(String format) {
        return set(Option.FORMAT, format);
    }

    /** The character set of the input. */
    public Aggkit<T> charset(String name) {
        return set(Option.CHARSET, name);
    }

    /** What separates the cells of CSV. */
    public Aggkit<T> delimiter(char delimiter) {
        return set(Option.DELIMITER, delimiter);
    }

    /** Whether CSV or a sheet has a header, as it has by default. */
    public Aggkit<T> header(boolean header) {
        return set(Option.HEADER, header);
    }

    /** The line of CSV, or the row of a sheet, that is the header, from 1. */
    public Aggkit<T> headerLine(int line) {
        return set(Option.HEADER_LINE, line);
    }

    /** How many of the last lines that are not empty are dropped. */
    public Aggkit<T> footerLines(int lines) {
        return set(Option.FOOTER_LINES, lines);
    }

    /** The mark with which the comment lines of CSV begin, or {@code none}. */
    public Aggkit<T> comment(String mark) {
        return set(Option.COMMENT, mark);
    }

    /** The mark around the cells of CSV, or {@code none}. */
    public Aggkit<T> quote(String mark) {
        return set(Option.QUOTE, mark);
    }

    /** The mark that makes the next one plain text in CSV. */
    public Aggkit<T> escape(char mark) {
        return set(Option.ESCAPE, mark);
    }

    /** The array within JSON that holds the rows, such as {@code data.items}; or the elements of XML that are the rows. */
    public Aggkit<T> path(String path) {
        return set(Option.PATH, path);
    }

    /** The sheet of a workbook, by its name. */
    public Aggkit<T> sheet(String name) {
        return set(Option.SHEET, name);
    }

    /** The sheet of a workbook, by its number from 1. A sheet that has this number as its name comes first. */
    public Aggkit<T> sheet(int number) {
        return set(Option.SHEET, number);
    }

    /** The endpoint that gets each bad row, so that the step goes on. */
    public Aggkit<T> rejectsTo(String endpointUri) {
        return set(Option.REJECTS_TO, endpointUri);
    }

    /** The zone of date functions, of periods and of times without an offset. */
    public Aggkit<T> timeZone(String zone) {
        return set(Option.TIME_ZONE, zone);
    }

    /** See {@link #timeZone(String)}. */
    public Aggkit<T> timeZone(ZoneId zone) {
        return timeZone(zone.getId());
    }

    /** What separates the cells of CSV output. */
    public Aggkit<T> outputDelimiter(char delimiter) {
        return set(Option.OUTPUT_DELIMITER, delimiter);
    }

    /** The decimal mark of numbers in CSV output. */
    public Aggkit<T> outputDecimalMark(char mark) {
        return set(Option.OUTPUT_DECIMAL_MARK, mark);
    }

    /** Whether CSV or xlsx output has a header, as it has by default. */
    public Aggkit<T> outputHeader(boolean header) {
        return set(Option.OUTPUT_HEADER, header);
    }

    /** {@code List}, or {@code StreamList} for a lazy iterator. */
    public Aggkit<T> outputType(String type) {
        return set(Option.OUTPUT_TYPE, type);
    }

    /** Gives the result as text: {@code csv}, {@code json} or {@code jsonl}. With {@code xlsx}, it is the bytes of a workbook. */
    public Aggkit<T> outputFormat(String format) {
        return set(Option.OUTPUT_FORMAT, format);
    }

    /** Whether CSV output marks text that a spreadsheet would run as a formula, as it does by default. */
    public Aggkit<T> formulaGuard(boolean guard) {
        return set(Option.FORMULA_GUARD, guard);
    }

    /** The most bytes in one cell of a file. */
    public Aggkit<T> maxCellSize(int bytes) {
        return set(Option.MAX_CELL_SIZE, bytes);
    }

    /** The most bytes in one record of a file. */
    public Aggkit<T> maxRecordSize(int bytes) {
        return set(Option.MAX_RECORD_SIZE, bytes);
    }

    /** The most bytes that a workbook may unpack to. */
    public Aggkit<T> maxWorkbookSize(int bytes) {
        return set(Option.MAX_WORKBOOK_SIZE, bytes);
    }

    /** The most columns in one row. */
    public Aggkit<T> maxColumns(int columns) {
        return set(Option.MAX_COLUMNS, columns);
    }

    /** The most columns that a pivot may make. */
    public Aggkit<T> maxPivotColumns(int columns) {
        return set(Option.MAX_PIVOT_COLUMNS, columns);
    }

    /** The deepest nesting of a value or an expression. */
    public Aggkit<T> maxNesting(int depth) {
        return set(Option.MAX_NESTING, depth);
    }

    /** The most digits in one number. */
    public Aggkit<T> maxDigits(int digits) {
        return set(Option.MAX_DIGITS, digits);
    }

    /** The most groups that may be open at one time. */
    public Aggkit<T> maxGroups(int groups) {
        return set(Option.MAX_GROUPS, groups);
    }
}
