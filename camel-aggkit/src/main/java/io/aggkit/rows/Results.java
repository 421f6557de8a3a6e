package io.aggkit.rows;

import io.aggkit.operator.Definition;
import io.aggkit.operator.Option;
import io.aggkit.operator.Plan;
import io.aggkit.operator.Run;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Column;
import io.aggkit.value.ColumnList;
import io.aggkit.value.JoinedColumn;
import io.aggkit.value.ObjectColumn;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives result rows the form that a definition's output options ask for. */
final class Results {
    private final boolean lazy;
    private final UnaryOperator<Column> mapping;
    private final @Nullable Format format;
    private final char delimiter;
    private final boolean formulaGuard;
    private final List<String> knownColumns;

    Results(Plan plan, @Nullable Class<?> outputClass) {
        Definition definition = plan.definition();
        this.lazy = definition.text(Option.OUTPUT_TYPE, "").equals("StreamList");
        this.mapping = outputClass == null ? rows -> rows : new ClassMapping(outputClass, plan.resultColumns());
        this.format = Format.named(definition.get(Option.OUTPUT_FORMAT));
        this.delimiter =
                Objects.requireNonNullElse(Texts.delimiter(definition), ",").charAt(0);
        this.formulaGuard = definition.flag(Option.FORMULA_GUARD, true);
        this.knownColumns = outputClass == null ? plan.resultColumns().orElse(List.of()) : List.of();
    }

    boolean isLazy() {
        return lazy;
    }

    /** @param scan null if the run has had all its rows */
    Object of(Run run, @Nullable Scan scan) {
        ResultParts parts = new ResultParts(run, scan, lazy);
        if (lazy) {
            return lazily(new RowIterator(parts, mapping));
        }
        List<Column> all = new ArrayList<>();
        for (Column part = parts.next(); part != null; part = parts.next()) {
            all.add(part);
        }
        all.replaceAll(mapping);
        return whole(JoinedColumn.of(all));
    }

    /** One result row, as the body of its own message. */
    @Nullable
    Object one(@Nullable Object row) {
        if (format != null && row instanceof List<?> members) {
            return whole(mapping.apply(ObjectColumn.of(members.toArray())));
        }
        Column mapped = mapping.apply(ObjectColumn.repeat(row, 1));
        return format == null ? mapped.get(0) : text(mapped, format == Format.JSON ? Format.JSONL : format);
    }

    private Object whole(Column rows) {
        return format == null ? new ColumnList(rows) : text(rows, format);
    }

    private String text(Column rows, Format written) {
        Collection<String> columns = written == Format.CSV && knownColumns.isEmpty()
                ? CsvOutput.columnsOf(() -> IntStream.range(0, rows.size())
                        .<@Nullable Object>mapToObj(rows::get)
                        .iterator())
                : knownColumns;
        StringWriter text = new StringWriter();
        try {
            TextOutput output = output(written, text, columns);
            for (int row = 0; row < rows.size(); row++) {
                output.write(rows.get(row));
            }
            output.end();
            return text.toString();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private Object lazily(RowIterator rows) {
        // A fault that shows before the first row fails this step, not the one that reads the result.
        rows.readAhead();
        if (format == null) {
            return rows;
        }
        StringWriter text = new StringWriter();
        try {
            return new LazyText(rows, text, output(format, text, knownColumns));
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private TextOutput output(Format written, Writer text, Collection<String> columns) throws IOException {
        return written == Format.CSV
                ? new CsvOutput(text, delimiter, formulaGuard, columns)
                : new JsonOutput(text, written == Format.JSONL);
    }

    private static AggkitException unwritable(IOException e) {
        return new AggkitException("The result cannot be written as text: " + e.getMessage(), e);
    }
}
