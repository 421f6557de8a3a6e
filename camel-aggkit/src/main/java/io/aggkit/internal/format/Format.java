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
    LINES(List.of("log", "txt"), List.of("text/plain"));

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
                .filter(format ->
                        format.mediaTypes.contains(mediaType) || (format == JSON && mediaType.endsWith("+json")))
                .findFirst();
    }

    /** @param inner the name of the file in a zip */
    public static Format of(Body source, @Nullable String inner) {
        String name = inner != null ? inner : source.name();
        String path = Objects.requireNonNullElse(name, "")
                .toLowerCase(Locale.ROOT)
                .replaceFirst("\\.(gz|gzip|zst|zstd|zip)$", "");
        String extension = path.contains(".") ? path.substring(path.lastIndexOf('.') + 1) : "";

        return Stream.concat(
                        Stream.of(values()).filter(format -> format.extensions.contains(extension)),
                        ofContentType(source.contentType()).stream())
                .findFirst()
                .orElseThrow(() ->
                        new AggkitException("Neither a file name nor a Content-Type tells the format of this text."
                                + " Set format to csv, tsv, json, jsonl or lines"));
    }
}
