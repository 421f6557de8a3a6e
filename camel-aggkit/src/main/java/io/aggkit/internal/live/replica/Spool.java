package io.aggkit.internal.live.replica;

import io.aggkit.internal.value.Unavailable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The records of one message until it has been read to its end: on the heap, or in a file if they are many. */
final class Spool implements AutoCloseable {
    private static final int MOST_BYTES_ON_HEAP = 2 << 20;

    final List<byte[]> records = new ArrayList<>(1);
    private long bytes;
    private long recordsInFile;
    private @Nullable FileChannel file;

    void add(byte[] record) {
        records.add(record);
        bytes += record.length;
        if (bytes > MOST_BYTES_ON_HEAP) {
            try {
                file = file != null
                        ? file
                        : FileChannel.open(
                                Files.createTempFile("aggkit-rows", null),
                                StandardOpenOption.READ,
                                StandardOpenOption.WRITE,
                                StandardOpenOption.DELETE_ON_CLOSE);
                DataOutputStream out = new DataOutputStream(Channels.newOutputStream(file));
                for (byte[] each : records) {
                    out.writeInt(each.length);
                    out.write(each);
                }
            } catch (IOException e) {
                throw failed(e);
            }
            recordsInFile += records.size();
            records.clear();
        }
    }

    boolean isInFile() {
        return file != null;
    }

    Iterator<byte[]> readFile() {
        try {
            DataInputStream in = new DataInputStream(
                    Channels.newInputStream(Objects.requireNonNull(file).position(0)));
            return Stream.generate(() -> {
                        try {
                            return in.readNBytes(in.readInt());
                        } catch (IOException e) {
                            throw failed(e);
                        }
                    })
                    .limit(recordsInFile)
                    .iterator();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private static Unavailable failed(IOException e) {
        return new Unavailable("The rows of a large message cannot be kept in a temporary file: " + e, e);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }
}
