package io.aggkit.internal.body;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.column.Original;
import io.aggkit.internal.column.SourceFile;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.Format;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.plan.WorkAhead;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Occasion;
import io.aggkit.internal.value.OpeningRows;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a body of any kind as rows. */
final class BodyReader {
    private final Plan plan;
    private final List<String> columns;
    private final Parallelism parallelism;

    private final TextReader texts;
    private final @Nullable Format format;
    private final boolean readsNamedColumns;

    BodyReader(Plan plan, Parallelism parallelism) {
        this.plan = plan;
        this.columns = plan.projection().names();
        this.parallelism = parallelism;
        this.readsNamedColumns = plan.projection().readsNamedColumns();
        this.texts = new TextReader(plan, parallelism);
        this.format = Format.named(plan.definition().get(Option.FORMAT));
    }

    /** How this one input is read: as the definition says, else as the step before it did, and as its first rows prove. */
    Conventions conventionsOf(Body source) {
        Conventions own = plan.projection().conventions();
        Conventions earlier = source.reading() == null ? null : source.reading().conventions();
        OpeningRows opening = new OpeningRows(columns, earlier == null ? null : earlier.opening());
        Occasion.Table joined = source.occasion().table();
        if (joined != null) {
            opening.follow(joined.opening());
        }
        return (earlier == null ? own : own.after(earlier)).with(opening).on(source.occasion());
    }

    /** A body that holds all rows. */
    Scan open(Body source, Conventions conventions, long rowsBefore, WorkAhead ahead) {
        String name = source.name();
        Projection projection = plan.projection()
                .with(conventions)
                .of(name == null ? null : new SourceFile(name, 0, null))
                .keepingBadRows(source.rejects() != null);
        Scan scan = scanOf(source, projection, rowsBefore, ahead);
        boolean isCursor = scan instanceof ObjectScan objects && !objects.isInMemory();
        boolean mayWait = !plan.projection().readsWholeRow()
                && !plan.definition().has(Option.OUTPUT_TYPE)
                && !plan.definition().has(Option.LIMIT);
        // Neither single messages nor files prove anything about each other.
        return scan instanceof MessageScan || scan instanceof FilesScan
                ? scan
                : new OpeningScan(scan, projection, !isCursor || mayWait);
    }

    /** One of many files. */
    Scan openFile(Body file, Projection projection, long rowsBefore, WorkAhead ahead) {
        if (!file.isText()) {
            throw new AggkitException("The file's content is not at hand");
        }
        return new OpeningScan(texts.open(file, format, projection, rowsBefore, false, ahead), projection, true);
    }

    private Scan scanOf(Body source, Projection projection, long rowsBefore, WorkAhead ahead) {
        Object body = source.body();
        if (body == null) {
            throw new AggkitException("The message has no body. For no rows, send an empty list");
        }
        if (body instanceof FileList files) {
            return new FilesScan(files, this, projection, rowsBefore, ahead);
        }
        Path path = FileList.pathOf(body);
        if (path != null && Files.isDirectory(path)) {
            return new FilesScan(new FileList(List.of(path).iterator(), source), this, projection, rowsBefore, ahead);
        }
        if (source.isText()) {
            return texts.open(source, format, projection, rowsBefore, false, ahead);
        }
        Items items = new Items(body);
        if (FileList.isFile(items.first())) {
            try (items) {
                return new FilesScan(new FileList(items, source), this, projection, rowsBefore, ahead);
            }
        }
        if (format == null ? readsNamedColumns && source.holdsTextMessages() : format != Format.LINES) {
            projection.conventions().opening().ready();
            boolean isJson = (format == Format.JSON || format == Format.JSONL)
                    && body instanceof Collection
                    && source.reading() == null;
            // Other threads may not look at Camel's headers.
            Parallelism threads = projection.readsHeaders() ? Parallelism.of(1) : parallelism;
            return new MessageScan(
                    items,
                    source,
                    this,
                    plan,
                    isJson ? texts.jsonMessages(source, projection) : null,
                    threads,
                    rowsBefore);
        }
        if (parallelism.threads() > 1 && ListScan.suits(body, projection)) {
            return new ListScan((List<?>) body, ahead, projection, source.envelope(), rowsBefore, parallelism);
        }
        return new ObjectScan(items, body, projection, source.envelope(), rowsBefore);
    }

    /** A body that is one row. A blank text in a format that skips blank lines is none. */
    void readOne(Body source, long rowsBefore, Consumer<InputBatch> sink) {
        if (source.rejects() == null) {
            readRow(source, rowsBefore, sink);
            return;
        }
        boolean readOnce = source.body() instanceof InputStream || source.body() instanceof Reader;
        Body kept = readOnce ? source.holding(texts.read(source)) : source;
        List<Batch> rows = new ArrayList<>(1);
        try {
            readRow(kept, rowsBefore, row -> rows.add(row.input()));
        } catch (BadLine e) {
            rows.add(plan.projection().project(new Object[] {Map.of()}, source.envelope(), Origin.after(rowsBefore)));
            rows.get(0).findings().noteUnreadable(0, () -> e);
        }
        Origin origin = Origin.after(rowsBefore).keeping(row -> new Original(kept.body(), null, source.envelope()));
        rows.forEach(row -> sink.accept(new InputBatch(row.withOrigin(origin), null)));
    }

    private void readRow(Body source, long rowsBefore, Consumer<InputBatch> sink) {
        Format known = format == null && readsNamedColumns && source.isText()
                ? Format.ofContentType(source.contentType()).orElse(null)
                : format;
        if (source.isText() && known != null && known != Format.LINES) {
            parseOne(source, known, rowsBefore, sink);
            return;
        }
        if (source.isFile() && format == null) {
            throw new AggkitException(
                    "The message is a file, but here a message is one row. To read its rows, set batch=true");
        }
        byte[] raw = format == null && source.body() instanceof byte[] bytes ? bytes.clone() : null;
        boolean decodes = source.isText()
                && (raw == null
                        || (!readsNamedColumns && !plan.projection().fields().isEmpty() && texts.isText(raw, source)));
        @Nullable Object[] row = {decodes ? texts.read(source) : raw != null ? raw : source.body()};
        Projection projection = projectionOfRow(source);
        Batch batch = projection.project(row, source.envelope(), Origin.after(rowsBefore));
        if (raw != null && projection.readsWholeRow()) {
            // The column value reads bytes as text, if they are text. The row itself stays as it is.
            batch = batch.withColumn(projection.inputs().indexOf(Input.Whole.ROW), ObjectColumn.repeat(raw, 1));
        }
        sink.accept(new InputBatch(batch, null));
    }

    /** How a message that is one object is read. */
    Projection projectionOfRow(Body source) {
        if (source.reading() == null && source.occasion().equals(Occasion.NONE)) {
            return plan.projection();
        }
        Projection projection = plan.projection().with(conventionsOf(source));
        projection.conventions().opening().ready();
        return projection;
    }

    static final class SeveralRows extends AggkitException {
        SeveralRows() {
            super("The message holds several rows. To read them all, set batch=true");
        }
    }

    private void parseOne(Body source, Format declared, long rowsBefore, Consumer<InputBatch> sink) {
        String text = texts.read(source);
        Body decoded = new Body(text, source.envelope(), null, null, null);
        InputBatch only = null;
        Conventions conventions = conventionsOf(source);
        conventions.opening().ready();
        try (Scan scan = texts.open(
                decoded,
                declared == Format.JSONL ? Format.JSON : declared,
                plan.projection().with(conventions),
                rowsBefore,
                true,
                new WorkAhead(plan))) {
            for (InputBatch batch = scan.next(); batch != null; batch = scan.next()) {
                if (batch.input().size() > (only == null ? 1 : 0)) {
                    throw new SeveralRows();
                }
                only = batch.input().size() == 1 ? batch : only;
            }
        }
        if (only != null) {
            sink.accept(only);
        } else if (!text.isBlank()) {
            throw new AggkitException("The message holds a header but no row. If it has no header, set header=false");
        }
    }
}
