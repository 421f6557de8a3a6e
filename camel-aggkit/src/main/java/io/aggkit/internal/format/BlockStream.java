package io.aggkit.internal.format;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A stream whose bytes are made a block at a time, as they are read. */
public abstract class BlockStream extends InputStream {
    private InputStream ready = InputStream.nullInputStream();

    /** Set by {@link #nextBlock} when it gives the last. */
    protected boolean ended;

    /** It may be empty. */
    protected abstract ByteArrayInputStream nextBlock() throws IOException;

    @Override
    public final int read() throws IOException {
        return filled().read();
    }

    @Override
    public final int read(byte[] target, int offset, int length) throws IOException {
        return filled().read(target, offset, length);
    }

    private InputStream filled() throws IOException {
        while (ready.available() == 0 && !ended) {
            ready = nextBlock();
        }
        return ready;
    }
}
