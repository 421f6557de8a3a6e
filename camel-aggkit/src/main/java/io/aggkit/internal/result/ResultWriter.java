package io.aggkit.internal.result;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.format.Format;
import io.aggkit.internal.format.OutputColumns;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.TextOutput;
import io.aggkit.internal.format.csv.CsvOutput;
import io.aggkit.internal.format.xlsx.XlsxOptions;
import io.aggkit.internal.format.xlsx.XlsxOutput;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.spill.Workers;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.stage.Run;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Occasion;
import io.aggkit.internal.value.OpeningRows;
import io.aggkit.internal.value.ResultHints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives result rows the form that a definition's output options ask for. */
public final class ResultWriter {
    /** For how many rows a streamed header waits, if a later row may have more columns than the first. */
    private static final int ROWS_BEFORE_HEADER = 100_000;

    /** The pieces, their joined copy, and what the route makes of that. */
    private static final int TEXTS_PER_HEAP = 8;

    private static final int LONGEST_TEXT = Integer.MAX_VALUE - 16;

    private final Plan plan;
    private final boolean mapsToClass;
    private final boolean lazy;
    private final UnaryOperator<Column> mapping;
    private final @Nullable Format format;
    private final CsvOutput.Style style;
    private final List<String> knownColumns;

    /** A result, and what the next step needs to know of it. */
    public record Result(Object body, ResultHints reading) {}

    public ResultWriter(Plan plan, @Nullable Class<?> outputClass) {
        Definition definition = plan.definition();
        this.lazy = definition.is(Option.OUTPUT_TYPE, "StreamList");
        this.mapping = outputClass == null ? rows -> rows : new ClassMapping(outputClass, plan.resultColumns());
        this.format = Format.named(definition.get(Option.OUTPUT_FORMAT));
        this.style = CsvOutput.Style.of(definition, plan.projection().conventions());
        if (format == Format.XLSX) {
            XlsxOptions.requireWriter();
        }
        this.plan = plan;
        this.mapsToClass = outputClass != null;
        this.knownColumns = outputClass == null ? plan.resultColumns().orElse(List.of()) : List.of();
    }

    public boolean isLazy() {
        return lazy;
    }

    /** The result of a run that has had all its rows. */
    public Result of(Run run, ResultRows early) {
        return of(run, early, null, Body.of(null), plan.projection().conventions());
    }

    public ResultRows newRows(Workspace space) {
        return new ResultRows(
                space,
                format == null && !mapsToClass && !lazy ? plan.newNumberTypes() : null,
                mapping,
                format != null && needsColumns(format));
    }

    /** @param conventions those by which the scan reads the source */
    public Result of(Run run, Scan scan, Body source, Conventions conventions) {
        return of(run, newRows(run.space()), scan, source, conventions);
    }

    private Result of(Run run, ResultRows gathered, @Nullable Scan scan, Body source, Conventions conventions) {
        ResultParts parts = new ResultParts(run, scan, source.name(), lazy);
        if (lazy) {
            if (format == null && !mapsToClass) {
                run.formResults(some -> ObjectColumn.of(some.size(), some::get));
            }
            RowIterator rows =
                    new RowIterator(gathered.all(), parts, mapping, reading(scan, source, conventions, false));
            // A fault that shows before the first row fails this step, not the one that reads the result.
            ResultHints reading = reading(scan, source, conventions, !rows.hasNext());
            return new Result(
                    format == null
                            ? rows
                            : lazily(
                                    run,
                                    rows,
                                    format,
                                    reading.columns(),
                                    scan != null
                                            && (scan.mayWiden()
                                                    || (source.name() != null
                                                            && scan.columns().isEmpty()))),
                    reading);
        }
        try {
            for (Column part = parts.next(); part != null; part = parts.next()) {
                gathered.add(part);
            }
        } catch (RuntimeException | Error e) {
            parts.discard();
            throw e;
        }
        Column rows = gathered.all();
        ResultHints reading = reading(scan, source, conventions, rows.size() == 0);
        if (format == null) {
            return new Result(new ColumnList(rows, reading), reading);
        }
        Collection<String> columns =
                !needsColumns(format) ? knownColumns : rows.size() == 0 ? reading.columns() : gathered.columns();
        Object whole = whole(
                rows,
                format,
                columns,
                Math.min(Runtime.getRuntime().maxMemory(), (long) LONGEST_TEXT * TEXTS_PER_HEAP) / TEXTS_PER_HEAP,
                rows.isOnDisk() ? Workers.ONE : run.space().workers());
        return new Result(
                whole != null
                        ? whole
                        : streamed(new RowIterator(rows, parts, mapping, reading), format, columns, run.space()),
                reading);
    }

    /** @param needsColumns only an empty result does not show them */
    private ResultHints reading(@Nullable Scan scan, Body source, Conventions conventions, boolean needsColumns) {
        List<String> input = scan == null ? List.of() : scan.columns();
        if (needsColumns && input.isEmpty()) {
            input = List.copyOf(OutputColumns.of(conventions.opening().wholeRows()));
        }
        if (needsColumns && input.isEmpty() && source.reading() != null) {
            input = source.reading().columns();
        }
        Occasion.Table joined = conventions.occasion().table();
        if (joined != null && !input.isEmpty()) {
            input = Stream.concat(input.stream(), joined.columns().stream()).toList();
        }
        return new ResultHints(
                format == Format.CSV ? ofCsv(conventions) : conventions,
                needsColumns && !mapsToClass ? plan.resultColumns(input) : List.of());
    }

    /** Texts have kept the decimal mark of the input. If numbers got another, the next step has to be told which is which. */
    private Conventions ofCsv(Conventions input) {
        if (input.decimalMark() == style.decimalMark()
                || (input.decimalMark() == Conventions.UNDECLARED && style.decimalMark() == '.')) {
            return input;
        }
        OpeningRows mixed = new OpeningRows(List.of(), null).ready();
        mixed.hintAtCommas();
        return new Conventions(
                        input.blankIsMissing(), input.missing(), Conventions.UNDECLARED, input.dates(), input.limits())
                .with(mixed);
    }

    /** One result row, as the body of its own message. */
    public @Nullable Object one(@Nullable Object row) {
        if (format != null && row instanceof List<?> members) {
            return whole(mapping.apply(ObjectColumn.of(members.toArray())), format);
        }
        Column mapped = mapping.apply(ObjectColumn.repeat(row, 1));
        return format == null ? mapped.get(0) : whole(mapped, format == Format.JSON ? Format.JSONL : format);
    }

    private @Nullable Object whole(Column rows, Format written) {
        return whole(
                rows,
                written,
                needsColumns(written) ? OutputColumns.of(rows) : knownColumns,
                Long.MAX_VALUE,
                Workers.ONE);
    }

    /** Text, or the bytes of a workbook. Null for a text that would crowd the heap. */
    private @Nullable Object whole(
            Column rows, Format written, Collection<String> columns, long room, Workers workers) {
        if (written == Format.XLSX) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            XlsxOutput workbook = workbook(bytes, columns);
            workbook.requireRoom(rows.size());
            try {
                workbook.writeAll(rows, 0, rows.size());
            } catch (IOException e) {
                throw TextOutput.unwritable(written, e);
            }
            return bytes.toByteArray();
        }

        return new TextPieces(written, style, columns).whole(rows, room, workers);
    }

    private Object lazily(Run run, RowIterator rows, Format written, List<String> ofEmpty, boolean mayWiden) {
        Collection<String> columns = !needsColumns(written)
                ? knownColumns
                : mayWiden && rows.hasNext() ? OutputColumns.of(rows.peek(ROWS_BEFORE_HEADER)) : ofEmpty;
        if (columns.isEmpty() && needsColumns(written) && rows.hasNext()) {
            columns = OutputColumns.of(rows.peek(1));
        }
        InputStream stream = streamed(rows, written, columns, run.space());
        if (stream instanceof LazyText text && !mapsToClass) {
            run.formResults(text::writeAhead);
        }
        return stream;
    }

    private InputStream streamed(RowIterator rows, Format written, Collection<String> columns, Workspace space) {
        if (written != Format.XLSX) {
            return new LazyText(rows, new TextPieces(written, style, columns), space);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        return new LazyWorkbook(rows, bytes, workbook(bytes, columns));
    }

    /** Whether the format has a header, which only the rows can tell. */
    private boolean needsColumns(Format written) {
        return (written == Format.CSV || written == Format.XLSX) && knownColumns.isEmpty();
    }

    private XlsxOutput workbook(OutputStream bytes, Collection<String> columns) {
        return new XlsxOutput(
                bytes,
                columns,
                style.hasHeader(),
                plan.projection().conventions().dates());
    }
}
