package io.aggkit.rows;

import com.fasterxml.jackson.core.JsonFactory;
import io.aggkit.operator.Definition;
import io.aggkit.operator.Option;
import io.aggkit.operator.Plan;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Envelope;
import io.aggkit.value.Limits;
import io.aggkit.value.Projection;
import io.aggkit.value.Values;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens a scan of a text body, by a definition's reading options. */
final class Texts {
    private static final int OPENING_BYTES = 8192;

    private final Plan plan;

    private final Limits limits;
    private final Parallelism parallelism;
    private final @Nullable Charset charset;
    private final CsvOptions csv;
    private final @Nullable JsonPath path;
    private final JsonFactory json;

    Texts(Plan plan, Parallelism parallelism) {
        Definition definition = plan.definition();
        this.plan = plan;
        this.limits = plan.projection().conventions().limits();
        this.parallelism = parallelism;
        this.charset = definition.has(Option.CHARSET) ? Utf8.charset(definition.text(Option.CHARSET, "")) : null;
        this.csv = CsvOptions.of(definition);
        this.path = definition.has(Option.PATH) ? new JsonPath(definition.text(Option.PATH, "")) : null;
        this.json = JsonValues.factory(limits);
    }

    /**
     * @param declared null if the source has to tell it
     * @param oneRow whether the text is a message's one row
     */
    Scan open(Source source, @Nullable Format declared, Projection projection, long rowsBefore, boolean oneRow) {
        InputStream in = null;
        try {
            Unpacked file = Utf8.open(source, charset);
            in = file.content();
            Format format = declared != null ? declared : Format.of(source, file.name());
            if (path != null && format != Format.JSON && format != Format.JSONL) {
                throw new AggkitException("Option path is for JSON, but the input is read as "
                        + format.name().toLowerCase(Locale.ROOT));
            }
            boolean isCsv = format == Format.CSV || format == Format.TSV;
            if (csv.footerLines() > 0) {
                String padding = isCsv ? ",;|\"" + Objects.requireNonNullElse(csv.delimiter(), "") : "";
                in = new WithoutFooter(in, csv.footerLines(), padding, limits.maxRecordSize());
            }
            Envelope envelope = source.envelope();
            Scan scan = switch (path != null ? Format.JSON : format) {
                case CSV, TSV -> csv(in, format == Format.TSV, projection, envelope, rowsBefore, oneRow);
                case JSON -> new JsonScan(json, in, path, projection, envelope, rowsBefore, oneRow);
                case JSONL ->
                    new ChunkScan(
                            in, new JsonLinesParser(json, projection, envelope), plan, parallelism, rowsBefore, 0);
                case LINES ->
                    new ChunkScan(in, new LinesParser(projection, envelope), plan, parallelism, rowsBefore, 0);
            };
            in = null;
            return scan;
        } catch (IOException e) {
            throw Utf8.unreadable(e);
        } finally {
            if (in != null) {
                Utf8.close(in);
            }
        }
    }

    /** False for bytes that are not UTF-8, unless a charset is named for them or their start shows what they are. */
    boolean isText(byte[] bytes, Source source) {
        return charset != null
                || source.charset() != null
                || Values.textOrBytes(bytes) instanceof String
                || Utf8.isMarked(bytes);
    }

    /** A whole text body as one value. */
    String read(Source source) {
        if (source.body() instanceof CharSequence text) {
            return text.toString();
        }
        try (InputStream in = Utf8.open(source, charset).content()) {
            byte[] bytes = in.readNBytes(limits.maxRecordSize());
            if (in.read() >= 0) {
                throw BadLine.overLimit(1, "is longer than", "maxRecordSize", limits.maxRecordSize());
            }
            Utf8.validate(bytes, bytes.length);
            return new String(bytes, StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw Utf8.unreadable(e);
        }
    }

    private Scan csv(
            InputStream text, boolean isTsv, Projection projection, Envelope envelope, long rowsBefore, boolean oneRow)
            throws IOException {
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
        if (csv.headerLine() > 0
                && (layout == null || (csv.hasHeader() && layout.header().number() != csv.headerLine()))) {
            throw new AggkitException("Option headerLine names line " + csv.headerLine()
                    + ", but that is empty, a comment, or past the end");
        }
        if (layout == null) {
            return new ObjectScan(Collections.emptyIterator(), in, projection, envelope, rowsBefore);
        }
        if (layout.hintsAtCommas()) {
            projection.conventions().opening().hintAtCommas();
        }
        long firstLine = layout.header().next();
        int start = Chunk.startOfLine(opening, whole, firstLine - linesAbove);
        InputStream data =
                new SequenceInputStream(new ByteArrayInputStream(opening, start, opening.length - start), in);
        CsvParser parser = new CsvParser(layout, projection, envelope);
        return new CsvScan(
                new ChunkScan(data, parser, plan, parallelism, rowsBefore, firstLine - 1), parser, layout, oneRow);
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
