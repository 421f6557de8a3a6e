package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

final class PackedTest {
    private static final String SUM = "group?select=sum(v) as v";

    private static byte[] gzip(String... members) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (String member : members) {
            try (OutputStream out = new GZIPOutputStream(all)) {
                out.write(member.getBytes(StandardCharsets.UTF_8));
            }
        }
        return all.toByteArray();
    }

    private static byte[] zip(String... names) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(all)) {
            for (String name : names) {
                out.putNextEntry(new ZipEntry(name));
                out.write((name.endsWith("/") ? "" : "v\n1\n2\n").getBytes(StandardCharsets.UTF_8));
            }
        }
        return all.toByteArray();
    }

    /** As from a pipe: a byte at a time, and none is ever said to be ready. */
    private static String sum(String name, byte[] bytes) {
        InputStream slow = new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(1, length));
            }

            @Override
            public synchronized int available() {
                return 0;
            }
        };
        return Steps.pipeline(SUM, Parallelism.of(1))
                .process(new Body(slow, Envelope.NONE, name, null, null))
                .toString();
    }

    @Test
    void allMembersOfGzipAreReadAndEachCutWithinOneIsRefused() throws IOException {
        byte[] whole = gzip("v\n1\n", "2\n");
        assertThat(sum("in/a.csv.gz", whole)).isEqualTo("[{v=3}]");
        int first = gzip("v\n1\n").length;
        IntStream.range(2, whole.length)
                .filter(length -> length != first)
                .forEach(length -> assertThatThrownBy(() -> sum("in/a.csv.gz", Arrays.copyOf(whole, length)))
                        .hasMessageStartingWith("a.csv.gz: ")
                        .hasMessageContaining("gzip"));
    }

    @Test
    void aZipIsReadIfItHoldsOneFileWhoseNameTellsTheFormat() throws IOException {
        assertThat(sum("export.zip", zip("out/", "out/a.csv", "__MACOSX/out/._a.csv")))
                .isEqualTo("[{v=3}]");
        assertThatThrownBy(() -> sum("export.zip", zip("a.csv", "b.csv")))
                .hasMessageContainingAll("several files", "b.csv");
        assertThatThrownBy(() -> sum("book.xlsx", zip("[Content_Types].xml"))).hasMessageContaining("workbook");
        assertThatThrownBy(() -> sum("export.zip", Arrays.copyOf(zip("a.csv"), 40)))
                .hasMessageContaining("zip");
    }

    @Test
    void zstdIsRead() throws IOException {
        byte[] frame = com.github.luben.zstd.Zstd.compress("v\n1\n2\n".getBytes(StandardCharsets.UTF_8));
        assertThat(sum(
                        "a.csv.zst",
                        ByteBuffer.allocate(2 * frame.length)
                                .put(frame)
                                .put(frame)
                                .array()))
                .isEqualTo("[{v=6}]");
        assertThatThrownBy(() -> sum("a.csv.zst", Arrays.copyOf(frame, frame.length - 2)))
                .hasMessageContaining("zstd");
    }
}
