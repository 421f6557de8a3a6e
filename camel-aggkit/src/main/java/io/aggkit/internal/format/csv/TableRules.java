package io.aggkit.internal.format.csv;

import io.aggkit.AggkitException;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.value.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** CSV's rules for headers and footers, for a table that comes in cells, as a sheet does. */
public final class TableRules {
    /** How many records tell the header. */
    public static final int FIRST_ROWS = CsvOpening.RECORDS;

    /** How many tell the footer. */
    public static final int LAST_ROWS = CsvFooter.LAST_ROWS;

    private final CsvLayout layout;
    private final RepeatedHeader header;
    private final String watchedName;

    private TableRules(CsvLayout layout) {
        this.layout = layout;
        this.header = new RepeatedHeader(layout);
        this.watchedName = Names.loose(layout.header().cell(watchedCell()));
    }

    /**
     * Null if there is no table.
     *
     * @param opening the first records, from {@code headerLine} on
     */
    public static @Nullable TableRules of(List<CsvLine> opening, CsvOptions options, Projection projection) {
        CsvHeader finder = new CsvHeader(options, false, projection);
        CsvLayout layout = finder.find(opening);
        finder.requireHeaderLine(layout);
        if (layout != null && layout.hintsAtCommas()) {
            projection.conventions().opening().hintAtCommas();
        }
        return layout == null ? null : new TableRules(layout);
    }

    /** Of the columns that every row has. */
    public List<String> names() {
        return layout.names();
    }

    public boolean mayWiden() {
        return layout.names().size() < layout.mostColumns();
    }

    /** How many cells the header has, or else the widest opening record. */
    public int usualCells() {
        return layout.usualCells();
    }

    /** The line at which the rows begin. */
    public long firstLine() {
        return layout.header().next();
    }

    /** The place of the cell that {@link #mayBeHeader} takes. */
    public int watchedCell() {
        return Math.max(0, header.watched);
    }

    /** Spares most rows the closer look of {@link #isHeader}. */
    public boolean mayBeHeader(String watched) {
        return header.watched >= 0 && Names.loose(watched).equals(watchedName);
    }

    public boolean isHeader(CsvLine line) {
        return header.is(line);
    }

    /** The fault that the row above a repeated header is if it is used. */
    public Optional<AggkitException> faultAboveHeader(CsvLine line) {
        return looksForFooter() ? CsvFooter.findAboveHeader(line, layout) : Optional.empty();
    }

    /** The same, for one of the opening rows. */
    public Optional<AggkitException> faultOfSubtotal(long line) {
        for (CsvLine total : layout.subtotals()) {
            if (total.number() == line) {
                return Optional.of(CsvFooter.faultOfSubtotal(total));
            }
        }
        return Optional.empty();
    }

    /** The same, by place among the last rows. */
    public Map<Integer, AggkitException> faultsOfFooter(List<CsvLine> last) {
        return looksForFooter() ? CsvFooter.find(last, layout) : Map.of();
    }

    private boolean looksForFooter() {
        return layout.options().footerLines() != 0;
    }

    public Map<Option, String> settings() {
        return layout.settingsOfHeader();
    }
}
