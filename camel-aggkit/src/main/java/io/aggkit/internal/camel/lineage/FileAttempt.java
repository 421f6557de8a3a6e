package io.aggkit.internal.camel.lineage;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.identity.FileReceiver;
import io.aggkit.internal.identity.FileVersion;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Ordered;
import org.apache.camel.WrappedFile;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileMessage;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** One pass over a file. It tells all that counted its rows when the file has succeeded, before the file is moved. */
final class FileAttempt {
    private final String path;
    private final String plainSource;
    private final long reader;
    /** The file or its bytes, unless it comes as a stream that can be read only once. */
    private final @Nullable Object content;

    private final Set<FileReceiver> receivers = ConcurrentHashMap.newKeySet();
    /** A row in a queue may be sent while the file ends. It has to come wholly before that, or after. */
    private final ReadWriteLock ending = new ReentrantReadWriteLock();

    private boolean open;
    private @Nullable FileVersion version;

    private final String movedTo;
    private volatile Series series = new Series();

    /** The passes over one path, up to the one that ends it. */
    static final class Series {
        private volatile boolean hasFailed;
        private volatile long endedWith;
    }

    private FileAttempt(String path, String movedTo, String plainSource, long reader, @Nullable Object content) {
        this.path = path;
        this.movedTo = movedTo;
        this.plainSource = plainSource;
        this.reader = reader;
        this.content = content;
    }

    /** Null unless the message is a file as its consumer made it. */
    static @Nullable FileAttempt of(Message message, long reader) {
        GenericFile<?> moved = movedFileOf(message);
        WrappedFile<?> file = message.getBody() instanceof WrappedFile<?> wrapped ? wrapped : moved;
        if (file == null) {
            return null;
        }
        Object path = message.getHeader("CamelFileAbsolutePath");
        Object time = message.getHeader(Exchange.FILE_LAST_MODIFIED);
        Object length = message.getHeader(Exchange.FILE_LENGTH, 0L);
        String before = moved == null ? null : moved.getCopyFromAbsoluteFilePath();
        Object content = file.getFile() instanceof File local
                ? (moved == null ? local : new File(moved.getAbsoluteFilePath()))
                : file.getBody();
        if (path == null || time == null) {
            return null;
        }
        Object host = message.getHeader("CamelFileHost", "");
        String plain = "file:" + length + ":" + time + ":" + host + ":" + path;
        String found = before != null ? before : path.toString();
        return new FileAttempt(
                host.equals("") ? found : "//" + host + "/" + found,
                before == null ? "" : path.toString(),
                plain,
                reader,
                content);
    }

    /** After {@code preMove}, the body is no longer the consumer's file. */
    private static @Nullable GenericFile<?> movedFileOf(Message message) {
        GenericFile<?> file = message instanceof GenericFileMessage<?> consumed ? consumed.getGenericFile() : null;
        return file != null && file.getCopyFromAbsoluteFilePath() != null ? file : null;
    }

    /** The version with which the file ended after a failure, if it has; else 0. */
    long endedWith() {
        return series.hasFailed ? series.endedWith : 0;
    }

    NaturalIdentity identity() {
        return new NaturalIdentity(() -> "file:" + version().version() + ":" + path, 0, null, plainSource, 0);
    }

    /** The first call reads the file. */
    synchronized FileVersion version() {
        if (version == null) {
            version = new FileVersion(path, reader, Digests.mix(Digests.of(plainSource), checksum()) | 1, movedTo);
        }
        return version;
    }

    private long checksum() {
        CRC32C checksum = new CRC32C();
        if (content instanceof byte[] bytes) {
            checksum.update(bytes);
        } else if (content instanceof File file && file.isFile()) {
            try (InputStream in = new CheckedInputStream(Files.newInputStream(file.toPath()), checksum)) {
                in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new AggkitException("Cannot read " + path + ": " + e, e);
            }
        }
        return checksum.getValue();
    }

    /** @param send is told whether the file is still open */
    <T> T sendTo(@Nullable FileReceiver receiver, Function<Boolean, T> send) {
        ending.readLock().lock();
        try {
            if (receiver != null) {
                receivers.add(receiver);
            }
            return send.apply(open && series.endedWith == 0);
        } finally {
            ending.readLock().unlock();
        }
    }

    /** @param reachable those that an earlier pass may have sent rows to */
    void endWith(Exchange exchange, Supplier<Collection<FileReceiver>> reachable, FailedFiles failed) {
        if (!(exchange.getFromEndpoint() instanceof GenericFileEndpoint<?> from)) {
            return;
        }
        open = true;
        failed.forget(path, reader);
        series = failed.seriesOf(path, reader);
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                ending.writeLock().lock();
                try {
                    receivers.addAll(reachable.get());
                    if (!receivers.isEmpty() && (!done.isFailed() || from.getMoveFailed() != null)) {
                        receivers.forEach(receiver -> receiver.endFile(version(), !done.isFailed()));
                        series.endedWith = version().version();
                        open = false;
                    }
                } catch (RuntimeException e) {
                    // The file stays, and comes again.
                    done.setException(e);
                } finally {
                    ending.writeLock().unlock();
                }
                if (open && done.isFailed() && !receivers.isEmpty()) {
                    series.hasFailed = true;
                    failed.keep(version(), series);
                    receivers.forEach(receiver -> failed.watch(version(), receiver));
                }
            }

            @Override
            public int getOrder() {
                return Ordered.HIGHEST;
            }
        });
    }
}
