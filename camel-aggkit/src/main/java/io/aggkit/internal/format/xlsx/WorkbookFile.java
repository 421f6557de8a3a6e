package io.aggkit.internal.format.xlsx;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/**
 * A workbook in a temporary file, since the parts of a zip cannot be read in the order in which they come. Each part is
 * checked first: fastexcel looks at neither sizes nor checksums.
 */
final class WorkbookFile implements Closeable {
    private static final int SIGNATURE_BYTES = 8;
    private static final int BLOCK = 64 << 10;
    private static final int MOST_SETTINGS = 8 << 20;
    private static final int USUAL_LEAST_LIMIT = 64 << 20;
    private static final int USUAL_MOST_GROWTH = 100;
    private static final Pattern ASKS_FOR_CALCULATION = Pattern.compile("fullCalcOnLoad=[\"'](?:1|true)");

    final ReadableWorkbook workbook;

    /** Whether its writer has left the formulas for the next spreadsheet program to work out. */
    final boolean awaitsCalculation;

    /** Whether it declares shared texts without having them, or the reverse. fastexcel then reads them as empty. */
    final boolean lacksTexts;

    private final Path path;

    private WorkbookFile(Path path, ReadableWorkbook workbook, boolean awaitsCalculation, boolean lacksTexts) {
        this.path = path;
        this.workbook = workbook;
        this.awaitsCalculation = awaitsCalculation;
        this.lacksTexts = lacksTexts;
    }

    /** @param maxSize 0 unless it is set */
    static WorkbookFile of(InputStream bytes, int maxSize, Limits limits) throws IOException {
        byte[] start = bytes.readNBytes(SIGNATURE_BYTES);
        if (start.length == SIGNATURE_BYTES && ReadableWorkbook.isOLE2Header(start)) {
            throw new AggkitException(
                    "The input is an old .xls workbook, or an encrypted one. Save it as .xlsx without a password");
        }
        if (start.length < SIGNATURE_BYTES || !ReadableWorkbook.isOOXMLZipHeader(start)) {
            throw new AggkitException("The input is no xlsx workbook. If it is text, set format to what it is");
        }
        Path path = Files.createTempFile("aggkit-", ".xlsx");
        try {
            copy(start, bytes, path, maxSize > 0 ? maxSize : Integer.MAX_VALUE);
            long usual = Math.max(USUAL_LEAST_LIMIT, USUAL_MOST_GROWTH * Files.size(path));
            return open(path, maxSize > 0 ? maxSize : (int) Math.min(Integer.MAX_VALUE, usual), limits);
        } catch (IOException | RuntimeException | Error e) {
            Files.delete(path);
            throw e;
        }
    }

    private static void copy(byte[] start, InputStream rest, Path path, int maxSize) throws IOException {
        try (rest;
                OutputStream out = Files.newOutputStream(path)) {
            out.write(start);
            if (IOUtils.copyLarge(rest, out, 0, maxSize) == maxSize) {
                throw tooLarge(maxSize);
            }
        }
    }

    private static WorkbookFile open(Path path, int maxSize, Limits limits) {
        try (ZipFile zip = ZipFile.builder().setPath(path).get()) {
            List<ZipArchiveEntry> parts = Collections.list(zip.getEntries());
            if (parts.stream().mapToDouble(ZipArchiveEntry::getSize).sum() > maxSize) {
                throw tooLarge(maxSize);
            }
            for (ZipArchiveEntry part : parts) {
                check(zip, part, limits);
            }
            String settings = textOf(zip, "workbook\\d*\\.xml");
            String types = textOf(zip, "\\[content_types]\\.xml");
            if (settings.contains("purl.oclc.org/ooxml")) {
                throw new AggkitException("The workbook is Strict Open XML. Save it as an ordinary Excel workbook");
            }
            boolean hasStyles = types.contains("styles+xml")
                    || find(zip, "styles?\\d*\\.xml").isPresent();
            return new WorkbookFile(
                    path,
                    new ReadableWorkbook(path.toFile(), new ReadingOptions(hasStyles, false)),
                    ASKS_FOR_CALCULATION.matcher(settings).find(),
                    types.contains("sharedStrings+xml")
                            != find(zip, "sharedstrings\\d*\\.xml").isPresent());
        } catch (IOException | RuntimeException e) {
            throw unreadable("The workbook", e);
        }
    }

    private static String textOf(ZipFile zip, String name) throws IOException {
        ZipArchiveEntry part = find(zip, name)
                .orElseThrow(
                        () -> new AggkitException(
                                "The input is a zip, but no xlsx workbook. Save one of another kind, such as .xlsb or .ods, as .xlsx"));
        try (InputStream in = zip.getInputStream(part)) {
            return new String(in.readNBytes(MOST_SETTINGS), StandardCharsets.UTF_8);
        }
    }

    private static Optional<ZipArchiveEntry> find(ZipFile zip, String name) {
        return Collections.list(zip.getEntries()).stream()
                .filter(part -> isNamed(part, name))
                .findFirst();
    }

    private static boolean isNamed(ZipArchiveEntry part, String pattern) {
        return part.getName().toLowerCase(Locale.ROOT).matches("(?:.*/)?" + pattern);
    }

    /** A part has to be what the zip says that it is, and may hold no text that would fill the heap. */
    private static void check(ZipFile zip, ZipArchiveEntry part, Limits limits) throws IOException {
        boolean holdsCells = isNamed(part, "(?:sheet|sharedstrings).*\\.xml");
        CRC32 checksum = new CRC32();
        byte[] block = new byte[BLOCK];
        long size = 0;
        long withoutTag = 0;
        try (InputStream in = zip.getInputStream(part)) {
            for (int read = in.read(block); read >= 0 && size <= part.getSize(); read = in.read(block)) {
                size += read;
                checksum.update(block, 0, read);
                withoutTag = holdsCells && !hasTag(block, read) ? withoutTag + read : 0;
                if (withoutTag > limits.maxRecordSize()) {
                    throw Limits.exceeded("A text in the workbook", "maxRecordSize", limits.maxRecordSize());
                }
            }
        }
        if (size != part.getSize() || checksum.getValue() != part.getCrc()) {
            throw new IOException("the size or the checksum of " + part.getName() + " is wrong");
        }
    }

    private static boolean hasTag(byte[] block, int length) {
        for (int at = 0; at < length; at++) {
            if (block[at] == '<') {
                return true;
            }
        }
        return false;
    }

    private static AggkitException tooLarge(int maxSize) {
        return Limits.exceeded("The size that the workbook unpacks to", "maxWorkbookSize", maxSize);
    }

    /** fastexcel meets what it cannot read with any kind of exception. */
    static AggkitException unreadable(String what, Exception fault) {
        if (fault instanceof AggkitException own) {
            return own;
        }
        Throwable cause = fault;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String detail = cause.getMessage() == null || cause instanceof NullPointerException
                ? ""
                : " (" + cause.getMessage().lines().findFirst().orElse("") + ")";
        return new AggkitException(
                what + " is cut short, damaged, or in a form that cannot be read" + detail
                        + ". Save it again in a spreadsheet program, or as CSV",
                fault);
    }

    @Override
    public void close() throws IOException {
        try {
            workbook.close();
        } finally {
            Files.deleteIfExists(path);
        }
    }
}
