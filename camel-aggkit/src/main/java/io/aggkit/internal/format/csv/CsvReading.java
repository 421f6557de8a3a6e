package io.aggkit.internal.format.csv;

import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.Chunk;
import io.aggkit.internal.format.ChunkLines;
import io.aggkit.internal.format.ChunkScan;
import io.aggkit.internal.format.FileText;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.plan.WorkAhead;
import io.aggkit.internal.value.Limits;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the header of a CSV text, and opens a scan of the rows below it. */
public record CsvReading(CsvOptions csv, WorkAhead ahead, Parallelism parallelism) {
    private static final int OPENING_BYTES = 8192;

    /** @param oneRow whether the text is a message's one row */
    public Scan open(
            InputStream text,
            @Nullable FileText file,
            boolean isTsv,
            Projection projection,
            Envelope envelope,
            long rowsBefore,
            boolean oneRow)
            throws IOException {
        Limits limits = projection.conventions().limits();
        long linesAbove = Math.max(0, csv.headerLine() - 1);
        InputStream rest = skipLines(text, linesAbove);
        InputStream in = csv.hasEscapes() ? new Escapes(rest, Objects.requireNonNull(csv.escape())) : rest;
        CsvHeader header = new CsvHeader(csv, isTsv, projection);
        byte[] opening = new byte[0];
        int whole = 0;
        CsvLayout layout = null;
        boolean ended = false;
        while (layout == null && !ended) {
            if (opening.length > limits.maxRecordSize()) {
                throw BadLine.overLimit(1, "is longer than", "maxRecordSize", limits.maxRecordSize());
            }
            int wanted = Math.max(OPENING_BYTES, opening.length);
            byte[] more = in.readNBytes(wanted);
            ended = more.length < wanted;
            opening = ByteBuffer.allocate(opening.length + more.length)
                    .put(opening)
                    .put(more)
                    .array();
            long lines = Chunk.lineAt(opening, Math.max(0, opening.length - 1));
            whole = ended ? opening.length : Chunk.startOfLine(opening, opening.length, lines);
            boolean isAll = ended || opening.length > limits.maxRecordSize();
            if (isAll || lines > CsvOpening.RECORDS) {
                String start = openingText(opening, whole, linesAbove);
                layout = isAll || header.canTellFrom(start) ? header.find(start, linesAbove) : null;
            }
        }
        header.requireHeaderLine(layout);
        if (layout == null) {
            in.close();
            return () -> null;
        }
        if (layout.hintsAtCommas()) {
            projection.conventions().opening().hintAtCommas();
        }
        long firstLine = layout.header().next();
        int start = Chunk.startOfLine(opening, whole, firstLine - linesAbove);
        InputStream data =
                new SequenceInputStream(new ByteArrayInputStream(opening, start, opening.length - start), in);
        String names = csv.hasHeader() && projection.keepsBadRows()
                ? new ChunkLines(new Chunk(opening, start))
                        .text(layout.header().number() - linesAbove, firstLine - linesAbove)
                : null;
        CsvParser parser = new CsvParser(new CsvRecords(layout, names), projection, envelope);
        return new CsvScan(
                new ChunkScan(
                        data,
                        file == null || linesAbove > 0 || csv.hasEscapes() ? null : file.after(start),
                        parser,
                        ahead,
                        parallelism,
                        rowsBefore,
                        firstLine - 1),
                parser,
                layout,
                oneRow);
    }

    private static InputStream skipLines(InputStream text, long lines) throws IOException {
        if (lines == 0) {
            return text;
        }
        PushbackInputStream in = new PushbackInputStream(new BufferedInputStream(text));
        int next = in.read();
        for (long passed = 0; passed < lines && next >= 0; ) {
            int current = next;
            next = in.read();
            passed += current == '\n' || (current == '\r' && next != '\n') ? 1 : 0;
        }
        if (next >= 0) {
            in.unread(next);
        }
        return in;
    }

    private static String openingText(byte[] opening, int length, long linesAbove) {
        try {
            Utf8.validate(opening, length);
        } catch (BadLine e) {
            throw e.after(linesAbove);
        }
        String text = new String(opening, 0, length, StandardCharsets.UTF_8);
        if (text.lines().findFirst().orElse("").indexOf('\0') >= 0) {
            throw Utf8.notUtf8(1);
        }
        return text;
    }
}
