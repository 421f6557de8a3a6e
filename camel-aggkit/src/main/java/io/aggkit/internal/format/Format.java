package io.aggkit.internal.format;

import io.aggkit.AggkitException;
import io.aggkit.internal.input.Body;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public enum Format {
    CSV(List.of("csv"), List.of("text/csv", "application/csv")),
    TSV(List.of("tsv", "tab"), List.of("text/tab-separated-values")),
    JSON(List.of("json"), List.of("application/json", "text/json")),
    JSONL(
            List.of("jsonl", "ndjson"),
            List.of("application/x-ndjson", "application/ndjson", "application/jsonl", "application/x-jsonlines")),
    LINES(List.of("log", "txt"), List.of("text/plain")),
    /** The workbooks that cannot be read are named too, so that their error says what they are. */
    XLSX(
            List.of("xlsx", "xlsm", "xls", "xlsb"),
            List.of(
                    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
                    "application/vnd.ms-excel.sheet.macroenabled.12")),
    XML(List.of("xml"), List.of("application/xml", "text/xml"));

    private final List<String> extensions;
    private final List<String> mediaTypes;

    Format(List<String> extensions, List<String> mediaTypes) {
        this.extensions = extensions;
        this.mediaTypes = mediaTypes;
    }

    public static @Nullable Format named(@Nullable String name) {
        return name == null ? null : valueOf(name.toUpperCase(Locale.ROOT));
    }

    public static Optional<Format> ofContentType(@Nullable String contentType) {
        String mediaType = Objects.requireNonNullElse(contentType, "")
                .split(";", -1)[0]
                .strip()
                .toLowerCase(Locale.ROOT);
        return Stream.of(values())
                .filter(format -> format.mediaTypes.contains(mediaType) || mediaType.endsWith("+" + format))
                .findFirst();
    }

    /** @param inner the name of the file in a zip */
    public static Format of(Body source, @Nullable String inner) {
        return find(source, inner)
                .orElseThrow(() ->
                        new AggkitException("Neither a file name nor a Content-Type tells the format of this text."
                                + " Set format to csv, tsv, json, jsonl, lines, xlsx or xml"));
    }

    /** See {@link #of}. */
    public static Optional<Format> find(Body source, @Nullable String inner) {
        String name = inner != null ? inner : source.name();
        String path = Objects.requireNonNullElse(name, "")
                .toLowerCase(Locale.ROOT)
                .replaceFirst("\\.(gz|gzip|zst|zstd|zip)$", "");
        String extension = path.contains(".") ? path.substring(path.lastIndexOf('.') + 1) : "";
        Optional<Format> byName = Stream.of(values())
                .filter(format -> format.extensions.contains(extension))
                .findFirst();
        Optional<Format> byType = ofContentType(source.contentType());
        // A route that turns a workbook or XML into CSV or JSON keeps the name of the file.
        boolean mayBeConverted = !source.isFile()
                && byName.filter(format -> format == XLSX || format == XML).isPresent();
        return mayBeConverted ? byType.or(() -> byName) : byName.or(() -> byType);
    }

    /** The Content-Type of a result. */
    public String contentType() {
        return mediaTypes.get(0) + (this == XLSX ? "" : "; charset=UTF-8");
    }

    /** As the option spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
