package io.aggkit.internal.format;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.ShortText;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Every text is read as UTF-8 bytes, whatever it came as. */
public final class Utf8 {
    private static final int BUFFER = 8192;

    private Utf8() {}

    public static Charset charset(String name) {
        try {
            return Charset.forName(name.strip());
        } catch (IllegalArgumentException e) {
            throw new AggkitException(
                    "There is no charset " + Values.quote(name) + "."
                            + Names.suggestion(name, Charset.availableCharsets().keySet()),
                    e);
        }
    }

    /**
     * Opens a body, unpacked. One of characters gives their UTF-8.
     *
     * @param keepsZip whether a zip is the content itself, as a workbook is
     */
    public static Unpacked unpack(Body source, boolean keepsZip) throws IOException {
        Object body = Objects.requireNonNull(source.body());
        if (body instanceof CharSequence text) {
            return new Unpacked(new ByteArrayInputStream(text.toString().getBytes(StandardCharsets.UTF_8)), null);
        }
        if (body instanceof Reader reader) {
            return new Unpacked(encoded(reader), null);
        }
        InputStream bytes = bytes(body);
        try {
            return Unpacked.of(bytes, keepsZip);
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    public static boolean isCharacters(Body source) {
        return source.body() instanceof CharSequence || source.body() instanceof Reader;
    }

    private static InputStream bytes(Object body) throws IOException {
        if (body instanceof byte[] bytes) {
            return new ByteArrayInputStream(bytes);
        }
        if (body instanceof InputStream stream) {
            return stream;
        }
        return Files.newInputStream(body instanceof File file ? file.toPath() : (Path) body);
    }

    /** How many bytes come before the text that {@link #decoded} has given, or -1 if it has changed them. */
    public static int bytesSkipped(InputStream decoded) throws IOException {
        return decoded instanceof BOMInputStream marked
                ? (marked.hasBOM() ? marked.getBOM().length() : 0)
                : -1;
    }

    /** The text as UTF-8, without its byte-order mark, which wins over the declared charset. */
    public static InputStream decoded(InputStream in, Charset declared) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE,
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : declared;
        return charset.equals(StandardCharsets.UTF_8)
                ? marked
                : encoded(new InputStreamReader(marked, charset.newDecoder()));
    }

    private static InputStream encoded(Reader reader) throws IOException {
        return ReaderInputStream.builder()
                .setReader(reader)
                .setCharset(StandardCharsets.UTF_8)
                .get();
    }

    /** @throws BadLine unless the bytes are UTF-8 */
    public static void validate(byte[] bytes, int length) {
        long all = 0;
        int at = 0;
        for (; at <= length - Long.BYTES; at += Long.BYTES) {
            all |= (long) TextColumn.WORDS.get(bytes, at);
        }
        for (; at < length; at++) {
            all |= bytes[at];
        }
        if ((all & ShortText.HIGH_BITS) == 0) {
            return;
        }
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, 0, length);
        CharBuffer scratch = CharBuffer.allocate(Math.min(length, BUFFER));
        while (in.hasRemaining()) {
            if (decoder.decode(in, scratch.clear(), true).isError()) {
                throw notUtf8(Chunk.lineAt(bytes, in.position()));
            }
        }
    }

    public static BadLine notUtf8(long line) {
        return new BadLine(
                line,
                "has bytes that are not UTF-8 text. Set charset to the file's own, such as windows-1252 or UTF-16LE");
    }

    public static AggkitException unreadable(IOException e) {
        return e instanceof CharacterCodingException
                ? new AggkitException(
                        "The input has bytes that are not text in its charset. Set charset to the file's own", e)
                : new AggkitException(
                        "The input cannot be read: " + (e.getClass() == IOException.class ? e.getMessage() : e), e);
    }

    public static void close(@Nullable Object input) {
        try {
            if (input instanceof AutoCloseable resource) {
                resource.close();
            }
        } catch (Exception e) {
            throw new AggkitException("The input cannot be closed: " + e, e);
        }
    }

    /** Whether the bytes are packed, or begin with the byte-order mark of UTF-16. */
    public static boolean isMarked(byte[] bytes) {
        return Unpacked.isPacked(bytes)
                || (bytes.length > 1
                        && Set.of(0xFEFF, 0xFFFE)
                                .contains((int) ByteBuffer.wrap(bytes).getChar()));
    }
}
