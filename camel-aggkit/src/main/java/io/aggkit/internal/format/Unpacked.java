package io.aggkit.internal.format;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Values;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The content of bytes that may be gzip, zstd, or a zip with one file. The bytes tell which, since a route may have
 * unpacked a body that keeps the name of its file.
 *
 * @param name that of the file in a zip
 */
public record Unpacked(InputStream content, @Nullable String name) {
    private static final int SIGNATURE_BYTES = 4;
    private static final int BUFFER = 64 << 10;
    private static final Pattern NO_FILE = Pattern.compile("(?:.*/)?(?:__MACOSX/.*|\\.DS_Store|Thumbs\\.db|)");

    /** Whether the content is the bytes themselves. */
    public boolean isPlain() {
        return content instanceof PushbackInputStream;
    }

    static boolean isPacked(byte[] start) {
        return GzipCompressorInputStream.matches(start, start.length)
                || ZipArchiveInputStream.matches(start, start.length)
                || ZstdUtils.matches(start, start.length);
    }

    /** @param keepsZip whether a zip is the content itself, as a workbook is */
    static Unpacked of(InputStream bytes, boolean keepsZip) throws IOException {
        PushbackInputStream peekable = new PushbackInputStream(bytes, SIGNATURE_BYTES);
        byte[] start = peekable.readNBytes(SIGNATURE_BYTES);
        peekable.unread(start);
        if (!mayBePacked(start) || !isPacked(start) || (keepsZip && start[0] == 'P')) {
            return new Unpacked(peekable, null);
        }
        InputStream in = new BufferedInputStream(peekable, BUFFER);
        String kind =
                start[0] == 'P' ? "zip" : GzipCompressorInputStream.matches(start, start.length) ? "gzip" : "zstd";
        try {
            if (kind.equals("zip")) {
                OnlyFile file = new OnlyFile(new ZipArchiveInputStream(in, StandardCharsets.UTF_8.name(), true, true));
                return new Unpacked(new Named(file, kind), file.entry.getName());
            }
            if (kind.equals("zstd") && !ZstdUtils.isZstdCompressionAvailable()) {
                throw new AggkitException(
                        "The input is zstd. To read it, add com.github.luben:zstd-jni to the classpath");
            }
            return new Unpacked(
                    new Named(
                            kind.equals("zstd")
                                    ? new ZstdCompressorInputStream(in)
                                    : GzipCompressorInputStream.builder()
                                            .setInputStream(in)
                                            .setDecompressConcatenated(true)
                                            .get(),
                            kind),
                    null);
        } catch (IOException e) {
            throw broken(kind, e);
        }
    }

    /** Spares plain text the loading of the library. */
    private static boolean mayBePacked(byte[] start) {
        return start.length > 1 && (start[0] == 0x1F || start[1] == 'K' || start[1] == (byte) 0xB5 || start[1] == '*');
    }

    private static IOException broken(String kind, IOException cause) {
        return new IOException(
                "the " + kind + " data is cut short or damaged"
                        + (cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")"),
                cause);
    }

    /** Has faults name the kind of packing. */
    private static final class Named extends ProxyInputStream {
        private final String kind;

        Named(InputStream in, String kind) {
            super(in);
            this.kind = kind;
        }

        @Override
        protected void handleIOException(IOException e) throws IOException {
            throw broken(kind, e);
        }
    }

    /** At its end it checks the file's checksum, and that no other follows. */
    private static final class OnlyFile extends CheckedInputStream {
        private final ZipArchiveInputStream zip;
        private final ZipArchiveEntry entry;
        private boolean ended;

        OnlyFile(ZipArchiveInputStream zip) throws IOException {
            super(zip, new CRC32());
            this.zip = zip;
            ZipArchiveEntry first = nextFile();
            if (first == null || !zip.canReadEntryData(first)) {
                throw new AggkitException(first == null ? "The zip holds no file" : "The zip is encrypted");
            }
            if (first.getName().matches("\\[Content_Types].xml|mimetype|(?:_rels|xl|docProps)/.*")) {
                throw new AggkitException(
                        "The input is a workbook. For one of Excel, set format=xlsx; save another as CSV");
            }
            this.entry = first;
        }

        private @Nullable ZipArchiveEntry nextFile() throws IOException {
            ZipArchiveEntry next = zip.getNextEntry();
            while (next != null && NO_FILE.matcher(next.getName()).matches()) {
                next = zip.getNextEntry();
            }
            return next;
        }

        @Override
        public int read() throws IOException {
            return ended ? -1 : checked(super.read());
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            return ended ? -1 : checked(super.read(target, offset, length));
        }

        private int checked(int read) throws IOException {
            ended = read < 0;
            ZipArchiveEntry other = ended ? nextFile() : null;
            if (other != null) {
                throw new AggkitException("The zip holds several files, such as " + Values.quote(entry.getName())
                        + " and " + Values.quote(other.getName()) + ". Unpack it, and read each");
            }
            if (ended && entry.getCrc() != getChecksum().getValue()) {
                throw new IOException("its checksum is wrong");
            }
            return read;
        }
    }
}
