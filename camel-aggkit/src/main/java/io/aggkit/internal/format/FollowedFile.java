package io.aggkit.internal.format;

import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.function.IntConsumer;
import org.apache.commons.io.input.ProxyInputStream;

/** The bytes of a file, for a reader who wants to know how far it is read. Threads may still read their own parts of it. */
public final class FollowedFile extends ProxyInputStream {
    private final FileChannel channel;
    private final IntConsumer listener;

    /** @param listener is told of each count of bytes, on any thread */
    public FollowedFile(FileChannel channel, IntConsumer listener) {
        super(Channels.newInputStream(channel));
        this.channel = channel;
        this.listener = listener;
    }

    public FileChannel channel() {
        return channel;
    }

    @Override
    public void afterRead(int count) {
        listener.accept(Math.max(0, count));
    }
}
