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
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens a scan of a text body, by a definition's reading options. */
final class Texts {
    private static final int OPENING_BYTES = 8192;

    private final Plan plan;
    private final Projection projection;
    private final Limits limits;
    private final Parallelism parallelism;
    private final @Nullable Charset charset;
    private final @Nullable String delimiter;
    private final boolean hasHeader;
    private final JsonFactory json;

    Texts(Plan plan, Parallelism parallelism) {
        Definition definition = plan.definition();
        this.plan = plan;
        this.projection = plan.projection();
        this.limits = projection.conventions().limits();
        this.parallelism = parallelism;
        this.charset = definition.has(Option.CHARSET) ? Utf8.charset(definition.text(Option.CHARSET, "")) : null;
        this.delimiter = delimiter(definition);
        this.hasHeader = definition.flag(Option.HEADER, true);
        this.json = JsonValues.factory(limits);
    }

    static @Nullable String delimiter(Definition definition) {
        String delimiter = definition.get(Option.DELIMITER);
        if (delimiter == null) {
            return null;
        }
        if (delimiter.equalsIgnoreCase("tab") || delimiter.equals("\\t")) {
            return "\t";
        }
        if (delimiter.length() != 1 || "\"\r\n".contains(delimiter)) {
            throw new AggkitException("Option delimiter takes one character, or tab, not " + Values.quote(delimiter));
        }
        return delimiter;
    }

    /** @param oneRow whether a JSON text is one row, not an array of them */
    Scan open(Source source, Format format, long rowsBefore, boolean oneRow) {
        InputStream in = null;
        try {
            in = Utf8.open(source, charset);
            Envelope envelope = source.envelope();
            Scan scan = switch (format) {
                case CSV -> csv(in, delimiter, envelope, rowsBefore);
                case TSV -> csv(in, Objects.requireNonNullElse(delimiter, "\t"), envelope, rowsBefore);
                case JSON -> new JsonScan(json, in, projection, envelope, rowsBefore, oneRow);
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
        try (InputStream in = Utf8.open(source, charset)) {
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

    private Scan csv(InputStream in, @Nullable String knownDelimiter, Envelope envelope, long rowsBefore)
            throws IOException {
        CsvHeader header = new CsvHeader(knownDelimiter, hasHeader, projection);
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
            if (ended || lines > CsvOpening.RECORDS || opening.length > limits.maxRecordSize()) {
                layout = header.find(openingText(opening, whole));
            }
        }
        if (layout == null) {
            return new ObjectScan(Collections.emptyIterator(), in, projection, envelope, rowsBefore);
        }
        int start = Chunk.startOfLine(opening, whole, layout.firstLine());
        InputStream data =
                new SequenceInputStream(new ByteArrayInputStream(opening, start, opening.length - start), in);
        return new ChunkScan(
                data,
                new CsvParser(layout, projection, envelope),
                plan,
                parallelism,
                rowsBefore,
                layout.firstLine() - 1);
    }

    private static String openingText(byte[] opening, int length) {
        Utf8.validate(opening, length);
        String text = new String(opening, 0, length, StandardCharsets.UTF_8);
        if (text.lines().findFirst().orElse("").indexOf('\0') >= 0) {
            throw Utf8.notUtf8(1);
        }
        return text;
    }
}
