package io.aggkit.internal.body;

import com.fasterxml.jackson.core.JsonFactory;
import io.aggkit.AggkitException;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.ChunkScan;
import io.aggkit.internal.format.FileText;
import io.aggkit.internal.format.FollowedFile;
import io.aggkit.internal.format.Format;
import io.aggkit.internal.format.LinesParser;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Unpacked;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.format.WithoutFooter;
import io.aggkit.internal.format.csv.CsvOptions;
import io.aggkit.internal.format.csv.CsvReading;
import io.aggkit.internal.format.json.JsonLinesParser;
import io.aggkit.internal.format.json.JsonMessages;
import io.aggkit.internal.format.json.JsonPath;
import io.aggkit.internal.format.json.JsonScan;
import io.aggkit.internal.format.json.JsonValues;
import io.aggkit.internal.format.xlsx.XlsxOptions;
import io.aggkit.internal.format.xml.XmlDeclaration;
import io.aggkit.internal.format.xml.XmlScan;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.plan.WorkAhead;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens a scan of a text or a workbook, by a definition's reading options. */
final class TextReader {

    private final Plan plan;

    private final Limits limits;
    private final Parallelism parallelism;
    private final @Nullable Charset charset;
    private final CsvOptions csv;
    private final @Nullable JsonPath path;
    private final JsonFactory json;
    private final XlsxOptions xlsx;

    TextReader(Plan plan, Parallelism parallelism) {
        Definition definition = plan.definition();
        this.plan = plan;
        this.limits = plan.projection().conventions().limits();
        this.parallelism = parallelism;
        this.charset = definition.has(Option.CHARSET) ? Utf8.charset(definition.text(Option.CHARSET)) : null;
        this.csv = CsvOptions.of(definition);
        this.path = definition.has(Option.PATH) ? new JsonPath(definition.text(Option.PATH)) : null;
        this.json = JsonValues.factory(limits);
        this.xlsx = XlsxOptions.of(definition);
    }

    /**
     * @param declared null if the source has to tell it
     * @param oneRow whether the text is a message's one row
     */
    Scan open(
            Body source,
            @Nullable Format declared,
            Projection projection,
            long rowsBefore,
            boolean oneRow,
            WorkAhead ahead) {
        InputStream in = null;
        try {
            Path local = FileList.pathOf(source.body());
            FollowedFile ranges = source.body() instanceof FollowedFile followed
                    ? followed
                    : local != null
                                    && local.getFileSystem().equals(FileSystems.getDefault())
                                    && Files.isRegularFile(local)
                            ? new FollowedFile(FileChannel.open(local), count -> {})
                            : null;
            Unpacked file = Utf8.unpack(ranges == null ? source : source.holding(ranges), isWorkbook(source, declared));
            in = file.content();
            Format format = declared != null ? declared : Format.of(source, file.name());
            requireFormat(Option.PATH, "JSON and XML", format, Format.JSON, Format.JSONL, Format.XML);
            requireFormat(Option.SHEET, "xlsx", format, Format.XLSX);
            if (format != Format.XLSX) {
                in = decoded(in, source, format == Format.XML);
            } else if (Utf8.isCharacters(source)) {
                throw new AggkitException("A workbook is bytes, but the body is text. Do not convert it to a String");
            }
            boolean isCsv = format == Format.CSV || format == Format.TSV;
            if (csv.footerLines() > 0 && format != Format.XLSX) {
                String padding = isCsv ? ",;|\"" + Objects.requireNonNullElse(csv.delimiter(), "") : "";
                in = new WithoutFooter(in, csv.footerLines(), padding, limits.maxRecordSize());
            }
            int skipped = Utf8.bytesSkipped(in);
            FileText text = ranges != null && file.isPlain() && skipped >= 0
                    ? new FileText(ranges, skipped, ranges.channel().size())
                    : null;
            Envelope envelope = source.envelope();
            Scan scan = switch (path != null && format == Format.JSONL ? Format.JSON : format) {
                case CSV, TSV ->
                    new CsvReading(csv, ahead, parallelism)
                            .open(in, text, format == Format.TSV, projection, envelope, rowsBefore, oneRow);
                case JSON -> new JsonScan(json, in, path, projection, envelope, rowsBefore, oneRow);
                case JSONL ->
                    new ChunkScan(
                            in,
                            text,
                            new JsonLinesParser(json, projection, envelope),
                            ahead,
                            parallelism,
                            rowsBefore,
                            0);
                case LINES ->
                    new ChunkScan(in, text, new LinesParser(projection, envelope), ahead, parallelism, rowsBefore, 0);
                case XLSX -> xlsx.open(in, projection, envelope, rowsBefore);
                case XML ->
                    XmlScan.open(in, path == null ? null : path.text(), plan, projection, envelope, rowsBefore, oneRow);
            };
            in = null;
            return scan;
        } catch (IOException e) {
            throw Utf8.unreadable(e);
        } finally {
            Utf8.close(in);
        }
    }

    /** False for a zip that holds one. */
    private static boolean isWorkbook(Body source, @Nullable Format declared) {
        return (declared != null ? declared : Format.find(source, null).orElse(null)) == Format.XLSX
                && !String.valueOf(source.name()).toLowerCase(Locale.ROOT).endsWith(".zip");
    }

    private void requireFormat(Option option, String owners, Format format, Format... fitting) {
        if (plan.definition().has(option) && !List.of(fitting).contains(format)) {
            throw new AggkitException(
                    "Option " + option + " is for " + owners + ", but the input is read as " + format);
        }
    }

    private InputStream decoded(InputStream bytes, Body source, boolean isXml) throws IOException {
        if (Utf8.isCharacters(source)) {
            return Utf8.decoded(bytes, StandardCharsets.UTF_8);
        }
        Charset named = charset != null || source.charset() == null ? charset : Utf8.charset(source.charset());
        return named == null && isXml
                ? XmlDeclaration.decoded(bytes)
                : Utf8.decoded(bytes, Objects.requireNonNullElse(named, StandardCharsets.UTF_8));
    }

    /** Null where a message is more than its JSON object. */
    @Nullable
    JsonMessages jsonMessages(Body list, Projection projection) {
        Charset declared =
                charset != null ? charset : Utf8.charset(Objects.requireNonNullElse(list.charset(), "UTF-8"));
        return path != null || csv.footerLines() > 0
                ? null
                : new JsonMessages(json, projection, declared.equals(StandardCharsets.UTF_8));
    }

    /** False for bytes that are not UTF-8, unless a charset is named for them or their start shows what they are. */
    boolean isText(byte[] bytes, Body source) {
        return charset != null
                || source.charset() != null
                || Values.textOrBytes(bytes) instanceof String
                || Utf8.isMarked(bytes);
    }

    /** A whole text body as one value. */
    String read(Body source) {
        Format format = plan.definition().has(Option.FORMAT)
                ? Format.named(plan.definition().get(Option.FORMAT))
                : Format.ofContentType(source.contentType()).orElse(null);
        if (format == Format.XLSX && !Utf8.isCharacters(source)) {
            throw new AggkitException(
                    "The message is a workbook, but here a message is one row. To read its rows, set batch=true");
        }
        if (source.body() instanceof CharSequence text) {
            return text.toString();
        }
        try (InputStream content = Utf8.unpack(source, false).content()) {
            InputStream in = decoded(content, source, format == Format.XML);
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
}
