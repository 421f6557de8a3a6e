package io.aggkit.internal.format.xlsx;

import io.aggkit.AggkitException;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.csv.CsvOptions;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * How a definition says that a workbook is read. This class names no type of fastexcel, whose jars are optional.
 *
 * @param maxWorkbookSize 0 unless it is set
 */
public record XlsxOptions(@Nullable String sheet, int maxWorkbookSize, CsvOptions table) {
    public static XlsxOptions of(Definition definition) {
        return new XlsxOptions(
                definition.get(Option.SHEET),
                (int) definition.number(Option.MAX_WORKBOOK_SIZE, 0),
                CsvOptions.of(definition));
    }

    /** Reads the stream to its end, and closes it. */
    public Scan open(InputStream bytes, Projection projection, Envelope envelope, long rowsBefore) throws IOException {
        require("org.dhatim.fastexcel.reader.ReadableWorkbook", "read", "fastexcel-reader");
        return XlsxScan.open(bytes, this, projection, envelope, rowsBefore);
    }

    public static void requireWriter() {
        require("org.dhatim.fastexcel.Workbook", "write", "fastexcel");
    }

    private static void require(String type, String verb, String artifact) {
        try {
            Class.forName(type, false, XlsxOptions.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new AggkitException("To " + verb + " xlsx, add org.dhatim:" + artifact + " to the classpath", e);
        }
    }
}
