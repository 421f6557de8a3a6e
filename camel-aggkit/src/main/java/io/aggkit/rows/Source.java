package io.aggkit.rows;

import io.aggkit.value.Envelope;
import io.aggkit.value.Reading;
import io.aggkit.value.Shape;
import java.io.File;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message's body, with what the message tells about it.
 *
 * @param charset the one that the message declares, which the option {@code charset} overrides
 * @param reading what the step whose result the body is has remembered
 */
public record Source(
        @Nullable Object body,
        Envelope envelope,
        @Nullable String fileName,
        @Nullable String contentType,
        @Nullable String charset,
        @Nullable Reading reading) {
    public Source(
            @Nullable Object body,
            Envelope envelope,
            @Nullable String fileName,
            @Nullable String contentType,
            @Nullable String charset) {
        this(
                body,
                envelope,
                fileName,
                contentType,
                charset,
                body instanceof Reading.Known result ? result.reading() : null);
    }

    public Source after(@Nullable Reading earlier) {
        return earlier == null ? this : new Source(body, envelope, fileName, contentType, charset, earlier);
    }

    /** The name of the file that the body is, without its folder; else null. */
    @Nullable
    String name() {
        String path = fileName == null && isFile() ? String.valueOf(body) : fileName;
        return path == null || !isText()
                ? null
                : path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf(File.separatorChar)) + 1);
    }

    public static Source of(@Nullable Object body) {
        return new Source(body, Envelope.NONE, null, null, null);
    }

    /** Whether it is a list whose first item is a message with text in it. */
    boolean holdsTextMessages() {
        return body instanceof List<?> items
                && !items.isEmpty()
                && items.get(0) instanceof Envelope first
                && of(first.body()).isText();
    }

    boolean isFile() {
        return body instanceof File || body instanceof Path;
    }

    public boolean isText() {
        return !Shape.isUsualMap(body)
                && (isFile()
                        || body instanceof CharSequence
                        || body instanceof byte[]
                        || body instanceof InputStream
                        || body instanceof Reader);
    }
}
