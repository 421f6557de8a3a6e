package io.aggkit.internal.format.xlsx;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.format.LineOrigin;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.format.csv.CsvLine;
import io.aggkit.internal.format.csv.TableRules;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.value.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet. It stays a few rows behind the reader, so that it can mark a footer before handing it on. */
final class XlsxScan implements Scan {
    /** Wide rows make short batches. */
    private static final int BATCH_CELLS = 64 << 10;

    private final WorkbookFile file;
    private final SheetRows sheet;
    private final TableRules rules;
    private final SheetColumns columns;
    private final Projection projection;
    private final Envelope envelope;
    private final List<SheetRow> ahead = new ArrayList<>();
    private long rows;
    private boolean ended;

    private XlsxScan(
            WorkbookFile file,
            SheetRows sheet,
            TableRules rules,
            Projection projection,
            Envelope envelope,
            long rowsBefore) {
        this.file = file;
        this.sheet = sheet;
        this.rules = rules;
        this.columns = new SheetColumns(rules, projection);
        this.projection = projection;
        this.envelope = envelope;
        this.rows = rowsBefore;
    }

    static Scan open(InputStream bytes, XlsxOptions options, Projection projection, Envelope envelope, long rowsBefore)
            throws IOException {
        Limits limits = projection.conventions().limits();
        WorkbookFile file = WorkbookFile.of(bytes, options.maxWorkbookSize(), limits);
        try {
            CellValues values = new CellValues(file, limits);
            Sheet chosen = SheetChoice.among(file.workbook.getSheets().toList(), options.sheet(), candidate -> {
                try (SheetRows first = new SheetRows(candidate, values, options.table(), limits.maxColumns())) {
                    return first.nextFilled() != null;
                }
            });
            SheetRows sheet = new SheetRows(chosen, values, options.table(), limits.maxColumns());
            List<SheetRow> opening = openingOf(sheet);
            int width = opening.stream().mapToInt(row -> row.extent).max().orElse(0);
            TableRules rules = TableRules.of(asRecords(opening, width), options.table(), projection);
            if (rules == null) {
                file.close();
                return () -> null;
            }
            XlsxScan scan = new XlsxScan(file, sheet, rules, projection, envelope, rowsBefore);
            opening.stream().filter(row -> row.line >= rules.firstLine()).forEach(scan::add);
            return scan;
        } catch (RuntimeException | Error e) {
            file.close();
            throw e;
        }
    }

    private static List<SheetRow> openingOf(SheetRows sheet) {
        List<SheetRow> opening = new ArrayList<>();
        for (SheetRow row = sheet.next();
                row != null;
                row = opening.size() < TableRules.FIRST_ROWS ? sheet.next() : null) {
            opening.add(row);
        }
        return opening;
    }

    private static List<CsvLine> asRecords(List<SheetRow> some, int width) {
        return some.stream().map(row -> row.asRecord(width)).toList();
    }

    private void add(SheetRow row) {
        if (!rules.mayBeHeader(row.storedText(rules.watchedCell())) || !rules.isHeader(row.asRecord(0))) {
            ahead.add(row);
        } else if (!ahead.isEmpty()) {
            SheetRow above = ahead.get(ahead.size() - 1);
            rules.faultAboveHeader(above.asRecord(rules.usualCells())).ifPresent(above::mark);
        }
    }

    @Override
    public @Nullable InputBatch next() {
        readAhead();
        List<SheetRow> taken = ahead.subList(0, ahead.size() - (ended ? 0 : TableRules.LAST_ROWS));
        if (taken.isEmpty()) {
            columns.requireAll();
            return null;
        }
        LineOrigin origin = new LineOrigin();
        origin.follow(rows, 0);
        for (SheetRow row : taken) {
            origin.add(row.line);
            rules.faultOfSubtotal(row.line).ifPresent(row::mark);
        }
        Batch batch = projection.project(columns.of(taken), envelope, origin);
        for (SheetRow row : taken) {
            rows++;
            AggkitException fault = row.fault();
            if (fault != null) {
                batch.findings().noteFooter(rows, fault);
            }
        }
        taken.clear();
        return new InputBatch(batch, null);
    }

    private void readAhead() {
        int cells = 0;
        while (!ended
                && (ahead.size() <= TableRules.LAST_ROWS
                        || (ahead.size() < BATCH_ROWS + TableRules.LAST_ROWS && cells < BATCH_CELLS))) {
            SheetRow row = sheet.next();
            if (row == null) {
                ended = true;
                List<SheetRow> last = ahead.subList(Math.max(0, ahead.size() - TableRules.LAST_ROWS), ahead.size());
                rules.faultsOfFooter(asRecords(last, rules.usualCells()))
                        .forEach((place, fault) -> last.get(place).mark(fault));
            } else {
                cells += row.extent;
                add(row);
            }
        }
    }

    @Override
    public List<String> columns() {
        return rules.names();
    }

    @Override
    public Map<Option, String> settings() {
        Map<Option, String> settings = new LinkedHashMap<>(Map.of(Option.SHEET, sheet.title));
        settings.putAll(rules.settings());
        return settings;
    }

    @Override
    public boolean mayWiden() {
        return rules.mayWiden();
    }

    @Override
    public void close() {
        sheet.close();
        Utf8.close(file);
    }
}
