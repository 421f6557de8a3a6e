package io.aggkit.internal.input;

import io.aggkit.internal.column.SourceFile;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Occasion;
import io.aggkit.internal.value.ResultHints;
import java.io.File;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/**
 * A message's body, with what the message tells about it.
 *
 * @param charset the one that the message declares, which the option {@code charset} overrides
 * @param reading what the step whose result the body is has remembered
 * @param rejects takes its bad rows; null if those fail the step
 */
public record Body(
        @Nullable Object body,
        Envelope envelope,
        @Nullable String fileName,
        @Nullable String contentType,
        @Nullable String charset,
        @Nullable ResultHints reading,
        @Nullable Consumer<BadRow> rejects,
        Occasion occasion) {
    public Body(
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
                body instanceof ResultHints.Known result ? result.reading() : null,
                null,
                Occasion.NONE);
    }

    public Body after(@Nullable ResultHints earlier) {
        return earlier == null
                ? this
                : new Body(body, envelope, fileName, contentType, charset, earlier, rejects, occasion);
    }

    public Body rejectingTo(@Nullable Consumer<BadRow> sink) {
        return sink == null ? this : new Body(body, envelope, fileName, contentType, charset, reading, sink, occasion);
    }

    public Body holding(Object other) {
        return new Body(other, envelope, fileName, contentType, charset, reading, rejects, occasion);
    }

    public Body on(Occasion other) {
        return other.equals(occasion)
                ? this
                : new Body(body, envelope, fileName, contentType, charset, reading, rejects, other);
    }

    /** Whether it is one row with named columns. */
    public boolean isOneRow() {
        Shape shape = Shape.of(body);
        return !(isText()
                || body instanceof Iterator
                || body instanceof BaseStream
                || shape.isList()
                || shape.isSingleValue());
    }

    /** The name of the file that the body is, without its folder; else null. */
    public @Nullable String name() {
        String path = fileName == null && isFile() ? String.valueOf(body) : fileName;
        return path == null || !isText() ? null : SourceFile.withoutFolder(path);
    }

    public static Body of(@Nullable Object body) {
        return new Body(body, Envelope.NONE, null, null, null);
    }

    /** Whether it is a list whose first item is a message with text in it. */
    public boolean holdsTextMessages() {
        return body instanceof List<?> items
                && !items.isEmpty()
                && items.get(0) instanceof Envelope first
                && of(first.body()).isText();
    }

    public boolean isFile() {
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
