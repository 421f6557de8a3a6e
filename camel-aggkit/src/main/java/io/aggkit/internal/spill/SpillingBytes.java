package io.aggkit.internal.spill;

import it.unimi.dsi.fastutil.longs.LongArrayFIFOQueue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Bytes that are written once and then read once. All but the last of their blocks wait in a temporary file. */
public final class SpillingBytes extends OutputStream {
    private static final int BLOCK_BYTES = 4 << 20;

    private final Workspace space;
    private final LongArrayFIFOQueue starts = new LongArrayFIFOQueue();
    private final ByteArrayOutputStream last = new ByteArrayOutputStream();
    private boolean isRead;

    public SpillingBytes(Workspace space) {
        this.space = space;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, BLOCK_BYTES - last.size());
            last.write(bytes, offset + done, count);
            done += count;
            if (last.size() == BLOCK_BYTES) {
                starts.enqueue(space.lastingFile().append(ByteBuffer.wrap(last.toByteArray())));
                last.reset();
            }
        }
    }

    public boolean hasMore() {
        return !isRead;
    }

    public ByteArrayInputStream nextBlock() {
        isRead = starts.isEmpty();
        return isRead
                ? new ByteArrayInputStream(last.toByteArray())
                : new ByteArrayInputStream(space.lastingFile().read(starts.dequeueLong(), BLOCK_BYTES), 0, BLOCK_BYTES);
    }
}
