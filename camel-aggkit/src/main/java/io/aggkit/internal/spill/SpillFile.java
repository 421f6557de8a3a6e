package io.aggkit.internal.spill;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.TextColumn;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A temporary file that only its user can read. It loses its name as it is opened, so the system frees it however the process ends. Any
 * thread may use it.
 */
public final class SpillFile implements AutoCloseable {
    private static final String PREFIX = "aggkit-spill-";

    /** Java keeps a direct buffer for each thread, as large as its largest read or write. */
    private static final int MOST_BYTES_AT_ONCE = 1 << 20;

    private static final Set<Path> SWEPT = ConcurrentHashMap.newKeySet();

    private final Path directory;
    private final Consumer<SpillFile> owner;
    private final AtomicLong length = new AtomicLong();
    private @Nullable FileChannel channel;
    private boolean isClosed;

    /** @param owner is told when the file is made */
    SpillFile(Path directory, Consumer<SpillFile> owner) {
        this.directory = directory;
        this.owner = owner;
    }

    /** Gives the place of the bytes. */
    long append(ByteBuffer bytes) {
        int end = bytes.limit();
        long start = length.getAndAdd(end);
        if (start == 0) {
            owner.accept(this);
        }
        try {
            FileChannel file = channel();
            while (bytes.position() < end) {
                file.write(bytes.limit(Math.min(end, bytes.position() + MOST_BYTES_AT_ONCE)), start + bytes.position());
            }
            return start;
        } catch (IOException e) {
            throw new AggkitException(
                    "The step needs more than maxMemory, and cannot write to " + directory + ": " + reasonOf(e)
                            + ". Make room there, or set tempDirectory or maxMemory on the component",
                    e);
        }
    }

    /** The array has room after them to be read a word at a time. */
    byte[] read(long start, int size) {
        byte[] bytes = new byte[size + 2 * TextColumn.PADDING];
        try {
            FileChannel file = channel();
            for (int at = 0; at < size; ) {
                int read = file.read(ByteBuffer.wrap(bytes, at, Math.min(size - at, MOST_BYTES_AT_ONCE)), start + at);
                if (read < 0) {
                    throw new EOFException();
                }
                at += read;
            }
            return bytes;
        } catch (IOException e) {
            throw new AggkitException("A temporary file in " + directory + " cannot be read: " + reasonOf(e), e);
        }
    }

    private static String reasonOf(IOException e) {
        return e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString();
    }

    private synchronized FileChannel channel() throws IOException {
        if (isClosed) {
            throw new IOException("its step has ended");
        }
        if (channel == null) {
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(directory);
            }
            if (SWEPT.add(directory)) {
                sweep();
            }
            boolean isPosix =
                    directory.getFileSystem().supportedFileAttributeViews().contains("posix");
            channel = FileChannel.open(
                    directory.resolve(PREFIX + UUID.randomUUID()),
                    Set.of(
                            StandardOpenOption.CREATE_NEW,
                            StandardOpenOption.READ,
                            StandardOpenOption.WRITE,
                            StandardOpenOption.DELETE_ON_CLOSE),
                    isPosix
                            ? new FileAttribute<?>[] {
                                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                            }
                            : new FileAttribute<?>[0]);
        }
        return channel;
    }

    /** A kill in the moment in which a file has a name leaves that behind. */
    private void sweep() {
        for (File left : Objects.requireNonNullElse(
                directory.toFile().listFiles((folder, name) -> name.startsWith(PREFIX)), new File[0])) {
            if (!left.delete()) {
                LoggerFactory.getLogger(SpillFile.class).debug("{} is in use, or belongs to another user", left);
            }
        }
    }

    synchronized boolean isClosed() {
        return isClosed;
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(SpillFile.class).warn("A temporary file in {} could not be closed", directory, e);
        }
    }
}
