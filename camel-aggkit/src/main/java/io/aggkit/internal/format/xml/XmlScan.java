package io.aggkit.internal.format.xml;

import io.aggkit.AggkitException;
import io.aggkit.internal.format.LineOrigin;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Names;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import javax.xml.stream.XMLStreamConstants;
import org.jspecify.annotations.Nullable;

/** The elements at a path, each as a row. */
public final class XmlScan implements Scan {
    private static final int BATCH_BYTES = 1 << 20;

    /** How much of a document has to show which elements are the rows, if no path does. */
    private static final int OPENING_BYTES = 256 << 10;

    private final InputStream in;
    private final XmlCursor cursor;
    private final XmlOutline outline = new XmlOutline();
    private final XmlRows batch;
    private final Envelope envelope;

    /** Null if the root is the row. */
    private final @Nullable XmlPath path;

    private final boolean isPathImplied;
    private boolean foundPath;
    private boolean ended;
    private long rows;

    private XmlScan(
            InputStream in,
            @Nullable String path,
            boolean isPathImplied,
            Plan plan,
            Projection projection,
            Envelope envelope,
            long rowsBefore) {
        this.in = in;
        this.cursor = new XmlCursor(in, projection.conventions().limits());
        this.batch = new XmlRows(cursor, XmlUse.ofRow(plan), projection);
        this.path = path == null ? null : new XmlPath(path);
        this.isPathImplied = isPathImplied;
        this.envelope = envelope;
        this.rows = rowsBefore;
    }

    /** @param oneRow whether the text is a message's one row, which is the root unless there is a path */
    public static Scan open(
            InputStream utf8,
            @Nullable String path,
            Plan plan,
            Projection projection,
            Envelope envelope,
            long rowsBefore,
            boolean oneRow)
            throws IOException {
        byte[] start = utf8.readNBytes(OPENING_BYTES);
        boolean isAll = start.length < OPENING_BYTES;
        if (isAll && new String(start, StandardCharsets.UTF_8).isBlank()) {
            utf8.close();
            return () -> null;
        }
        XmlDoctype.blankOut(start);
        Limits limits = projection.conventions().limits();
        boolean isPathImplied = path == null && !oneRow;
        return new XmlScan(
                new SequenceInputStream(new ByteArrayInputStream(start), utf8),
                isPathImplied ? XmlOutline.rowsIn(start, isAll, limits) : path,
                isPathImplied,
                plan,
                projection,
                envelope,
                rowsBefore);
    }

    @Override
    public @Nullable InputBatch next() {
        LineOrigin origin = new LineOrigin();
        origin.follow(rows, 0);
        long lastByte = cursor.bytesRead() + BATCH_BYTES;
        while (batch.size() < BATCH_ROWS && cursor.bytesRead() < lastByte && toNextRow()) {
            origin.add(cursor.recordLine());
            batch.read();
            outline.leave();
        }
        rows += batch.size();
        return batch.size() == 0 ? null : new InputBatch(batch.take(envelope, origin), null);
    }

    private boolean toNextRow() {
        while (!ended) {
            cursor.beginRecord();
            ended = cursor.next() == XMLStreamConstants.END_DOCUMENT;
            String entered = outline.follow(cursor);
            if (entered != null && isRow(entered)) {
                foundPath = true;
                return true;
            }
        }
        if (!foundPath && path != null && !outline.endsEmpty(path)) {
            throw new AggkitException("The XML has no element at path=" + path.text + "."
                    + Names.suggestion(path.text, outline.candidates()) + " It has " + outline.listed());
        }
        return false;
    }

    private boolean isRow(String here) {
        if (path == null || path.is(here)) {
            return true;
        }
        if (isPathImplied && outline.depth() > 1) {
            throw new AggkitException("At line " + cursor.recordLine() + ", the XML has the element " + here
                    + ", which is unlike those before it. Set path to those that are the rows, such as " + path.text);
        }
        return false;
    }

    @Override
    public long bytesRead() {
        return cursor.bytesRead();
    }

    @Override
    public void close() {
        Utf8.close(in);
    }
}
