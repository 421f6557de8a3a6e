package io.aggkit.internal.format.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.aggkit.internal.column.Original;
import io.aggkit.internal.format.ChunkLines;
import io.aggkit.internal.object.Envelope;
import java.io.StringReader;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the text of single records, for those that are set aside.
 *
 * @param header the text of the header; null if there is none
 */
record CsvRecords(CsvLayout layout, @Nullable String header) {
    /** The record that starts on a line. Comments, empty rows and headers may stand between it and the next row. */
    Original at(ChunkLines lines, long line, long nextRow) {
        String text = lines.text(line, line + 1);
        if (nextRow > line + 1 && !isBroken(text)) {
            text = lines.text(line, line + CsvOpening.linesOf(first(lines.text(line, nextRow))));
        }
        return new Original(asWritten(text), header == null ? null : asWritten(header), Envelope.NONE);
    }

    private String asWritten(String text) {
        CsvOptions options = layout.options();
        return options.hasEscapes() ? Escapes.restore(text, String.valueOf(options.escape())) : text;
    }

    /** Whether a line has text after a closing quote, and leaves no cell open that the next line might go on with. */
    boolean isBroken(String line) {
        char quote = layout.options().quoteMark();
        int lastOpened = line.lastIndexOf(layout.delimiter() + quote);
        if (lastOpened >= 0
                && line.lastIndexOf(quote) == lastOpened + layout.delimiter().length()) {
            return false;
        }
        try {
            first(line);
            return false;
        } catch (CsvParseException e) {
            return true;
        }
    }

    private CsvRecord first(String text) {
        return layout.options()
                .records(layout.delimiter(), new StringReader(text))
                .iterator()
                .next();
    }
}
