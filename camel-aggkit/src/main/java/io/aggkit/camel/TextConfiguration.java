package io.aggkit.camel;

import io.aggkit.operator.Definition;
import io.aggkit.operator.Option;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options that say how values are spelled, and how text is read and written. */
@UriParams
public abstract class TextConfiguration {
    /** Whether blank text counts as a missing value. */
    @UriParam(label = "values", defaultValue = "true")
    private @Nullable Boolean blankIsMissing;

    /** Texts that stand for a missing value, separated by commas, as in: NA,n/a. */
    @UriParam(label = "values")
    private @Nullable String missing;

    /** The decimal mark of numbers in text: a point or a comma. The other mark then separates thousands. */
    @UriParam(label = "values")
    private @Nullable String decimalMark;

    /** The pattern of dates in text whose order of day and month is not evident, as in: dd/MM/yyyy. */
    @UriParam(label = "values")
    private @Nullable String dateFormat;

    /** The zone of date functions, of periods and of times without an offset, such as Europe/Berlin. */
    @UriParam(label = "values", defaultValue = "UTC")
    private @Nullable String timeZone;

    /** In a strategy, reads the body of each message as many rows, not as one. */
    @UriParam(label = "input", defaultValue = "false")
    private @Nullable Boolean batch;

    /**
     * The format of a file, stream or text. By default it follows from the file name, then from the Content-Type
     * header.
     */
    @UriParam(label = "input", enums = "csv,tsv,json,jsonl,lines")
    private @Nullable String format;

    /**
     * The character set of the input, unless a byte-order mark says otherwise. It overrides the charset of the
     * exchange.
     */
    @UriParam(label = "input", defaultValue = "UTF-8")
    private @Nullable String charset;

    /**
     * What separates the cells of CSV. By default it is the one of comma, semicolon, tab and bar that the header
     * uses.
     */
    @UriParam(label = "input")
    private @Nullable String delimiter;

    /** Whether CSV has a header. Without one, the columns are c1, c2 and so on. */
    @UriParam(label = "input", defaultValue = "true")
    private @Nullable Boolean header;

    /** The line of CSV that is the header, from 1. All above it is skipped. */
    @UriParam(label = "input")
    private @Nullable Integer headerLine;

    /** How many of the last lines that are not empty are dropped. With 0, a last line of totals is a row. */
    @UriParam(label = "input")
    private @Nullable Integer footerLines;

    /** The mark with which the comment lines of CSV begin, or none. */
    @UriParam(label = "input")
    private @Nullable String comment;

    /** The mark around the cells of CSV, or none. */
    @UriParam(label = "input", defaultValue = "\"")
    private @Nullable String quote;

    /** The mark that makes the next one plain text in CSV, such as a backslash. */
    @UriParam(label = "input")
    private @Nullable String escape;

    /** The array within JSON that holds the rows, such as data.items. */
    @UriParam(label = "input")
    private @Nullable String path;

    /** Whether the result is a list, or an iterator that reads the input as it is asked for rows. */
    @UriParam(label = "output", defaultValue = "List", enums = "List,StreamList")
    private @Nullable String outputType;

    /** The full name of a record or bean class to which each result row is mapped. */
    @UriParam(label = "output")
    private @Nullable String outputClass;

    /** Gives the result as text in this format. */
    @UriParam(label = "output", enums = "csv,json,jsonl")
    private @Nullable String outputFormat;

    /** What separates the cells of CSV output. By default it is delimiter, or else a comma. */
    @UriParam(label = "output")
    private @Nullable String outputDelimiter;

    /** The decimal mark of numbers in CSV output. By default it is decimalMark, unless the output's delimiter is a comma. */
    @UriParam(label = "output")
    private @Nullable String outputDecimalMark;

    /** Whether CSV output has a header. */
    @UriParam(label = "output", defaultValue = "true")
    private @Nullable Boolean outputHeader;

    /** Whether text in CSV output that a spreadsheet would run as a formula is marked as text. */
    @UriParam(label = "output", defaultValue = "true")
    private @Nullable Boolean formulaGuard;

    private Definition definition;

    TextConfiguration(Definition definition) {
        this.definition = definition;
    }

    Definition definition() {
        return definition;
    }

    final <V> V define(Option option, V value) {
        definition = definition.with(option, value.toString());
        return value;
    }

    public @Nullable Boolean getBlankIsMissing() {
        return blankIsMissing;
    }

    public void setBlankIsMissing(Boolean blankIsMissing) {
        this.blankIsMissing = define(Option.BLANK_IS_MISSING, blankIsMissing);
    }

    public @Nullable String getMissing() {
        return missing;
    }

    public void setMissing(String missing) {
        this.missing = define(Option.MISSING, missing);
    }

    public @Nullable String getDecimalMark() {
        return decimalMark;
    }

    public void setDecimalMark(String decimalMark) {
        this.decimalMark = define(Option.DECIMAL_MARK, decimalMark);
    }

    public @Nullable String getDateFormat() {
        return dateFormat;
    }

    public void setDateFormat(String dateFormat) {
        this.dateFormat = define(Option.DATE_FORMAT, dateFormat);
    }

    public @Nullable String getTimeZone() {
        return timeZone;
    }

    public void setTimeZone(String timeZone) {
        this.timeZone = define(Option.TIME_ZONE, timeZone);
    }

    public @Nullable Boolean getBatch() {
        return batch;
    }

    public void setBatch(Boolean batch) {
        this.batch = define(Option.BATCH, batch);
    }

    public @Nullable String getFormat() {
        return format;
    }

    public void setFormat(String format) {
        this.format = define(Option.FORMAT, format);
    }

    public @Nullable String getCharset() {
        return charset;
    }

    public void setCharset(String charset) {
        this.charset = define(Option.CHARSET, charset);
    }

    public @Nullable String getDelimiter() {
        return delimiter;
    }

    public void setDelimiter(String delimiter) {
        this.delimiter = define(Option.DELIMITER, delimiter);
    }

    public @Nullable Boolean getHeader() {
        return header;
    }

    public void setHeader(Boolean header) {
        this.header = define(Option.HEADER, header);
    }

    public @Nullable Integer getHeaderLine() {
        return headerLine;
    }

    public void setHeaderLine(Integer headerLine) {
        this.headerLine = define(Option.HEADER_LINE, headerLine);
    }

    public @Nullable Integer getFooterLines() {
        return footerLines;
    }

    public void setFooterLines(Integer footerLines) {
        this.footerLines = define(Option.FOOTER_LINES, footerLines);
    }

    public @Nullable String getComment() {
        return comment;
    }

    public void setComment(String comment) {
        this.comment = define(Option.COMMENT, comment);
    }

    public @Nullable String getQuote() {
        return quote;
    }

    public void setQuote(String quote) {
        this.quote = define(Option.QUOTE, quote);
    }

    public @Nullable String getEscape() {
        return escape;
    }

    public void setEscape(String escape) {
        this.escape = define(Option.ESCAPE, escape);
    }

    public @Nullable String getPath() {
        return path;
    }

    public void setPath(String path) {
        this.path = define(Option.PATH, path);
    }

    public @Nullable String getOutputType() {
        return outputType;
    }

    public void setOutputType(String outputType) {
        this.outputType = define(Option.OUTPUT_TYPE, outputType);
    }

    public @Nullable String getOutputClass() {
        return outputClass;
    }

    public void setOutputClass(String outputClass) {
        this.outputClass = define(Option.OUTPUT_CLASS, outputClass);
    }

    public @Nullable String getOutputFormat() {
        return outputFormat;
    }

    public void setOutputFormat(String outputFormat) {
        this.outputFormat = define(Option.OUTPUT_FORMAT, outputFormat);
    }

    public @Nullable String getOutputDelimiter() {
        return outputDelimiter;
    }

    public void setOutputDelimiter(String outputDelimiter) {
        this.outputDelimiter = define(Option.OUTPUT_DELIMITER, outputDelimiter);
    }

    public @Nullable String getOutputDecimalMark() {
        return outputDecimalMark;
    }

    public void setOutputDecimalMark(String outputDecimalMark) {
        this.outputDecimalMark = define(Option.OUTPUT_DECIMAL_MARK, outputDecimalMark);
    }

    public @Nullable Boolean getOutputHeader() {
        return outputHeader;
    }

    public void setOutputHeader(Boolean outputHeader) {
        this.outputHeader = define(Option.OUTPUT_HEADER, outputHeader);
    }

    public @Nullable Boolean getFormulaGuard() {
        return formulaGuard;
    }

    public void setFormulaGuard(Boolean formulaGuard) {
        this.formulaGuard = define(Option.FORMULA_GUARD, formulaGuard);
    }
}
